/* I/O calls by size and order. A call that hands its work to an inner one counts once. */
#include "cursor.h"
#include "topic.h"

#include <stdlib.h>

#define MAX_FILES 65536 /* beyond these, a thread's cursors are forgotten */
#define SIZE_BINS 63

#define FIELDS(X)                                                                                  \
	X(FILE_NAME, "file", AS_WORD)                                                              \
	X(OP, "op", AS_WORD)                                                                       \
	X(SIZE, "size", AS_NUMBER)                                                                 \
	X(FD, "args.fd", AS_NUMBER)                                                                \
	X(RET, "args.ret", AS_NUMBER)                                                              \
	X(OFFSET, "args.offset", AS_NUMBER)                                                        \
	X(WHENCE, "args.whence", AS_NUMBER)                                                        \
	X(COUNT, "count", NOT_OF_SPANS)
DECLARE_FIELDS(FIELDS);

enum { BY_FILE, BY_THREAD, AGGREGATED };

static const struct table_plan tables[] = {
	[BY_FILE] = { "io", { "op", "size", "order", "name", "file" } },
	[BY_THREAD] = { "process-io", { "op", "size", "order", "of", "tid" } },
	[AGGREGATED] = { "aggregated-io", { "of", "tid" } },
	{ 0 },
};

enum op_class { READ, WRITE, METADATA, OTHER, CLASSES };

struct open_file {
	bool is_channel;
	struct cursor cursor;
};

/* The rows in which a call was counted. An outer call of its class only adds time to them. */
struct counted {
	bool is_known;
	uint32_t by_file, by_thread;
};

/* The I/O within an open span. */
struct inner_io {
	bool any;
	tc_wide time;
	struct counted last[CLASSES];
};

/* Aggregates do not nest, so their layers must tell which calls hand their work to which. */
enum layer { KERNEL, C_LIBRARY, MPI_IO, HDF5 };

/* The aggregates that share a row, on one file. They wait until their process's layers are known.
 */
struct total {
	struct total_key {
		word process, tid, op, size, name, file;
		uint32_t layer;
	} key;
	struct entry sum;
	struct tc_interval starts; /* the first and the last, if the sum has a start */
};

/* The lowest layer in which a process has calls of one class. */
struct lowest {
	enum layer layer;
	tc_wide time; /* of its aggregates, less what the spans of higher layers have taken as
			 theirs */
};

struct state {
	word ops[CLASSES], orders[ORDERS], sizes[SIZE_BINS];
	struct tc_calls calls;
	struct inner_io *inner; /* by depth */
	size_t inner_capacity;
	TC_MAP(struct open_file) files; /* of the current thread */
	TC_MAP(struct total) totals;
	TC_MAP(struct lowest) lowest; /* by process and class */
};

static void start(struct pass *p)
{
	struct state *const s = p->state;

	s->ops[READ] = word_of(p->dictionary, tc_op_json(TC_OP_READ));
	s->ops[WRITE] = word_of(p->dictionary, tc_op_json(TC_OP_WRITE));
	s->ops[METADATA] = word_of(p->dictionary, tc_op_json(TC_OP_METADATA));
	s->ops[OTHER] = word_of(p->dictionary, tc_op_json(TC_OP_OTHER));
	s->orders[FORWARD] = string_word(p->dictionary, TC_STR("forward"));
	s->orders[BACKWARD] = string_word(p->dictionary, TC_STR("backward"));
	for (size_t bin = 0; bin < SIZE_BINS; bin++)
		s->sizes[bin] = number_word(p->dictionary, INT64_C(1) << bin);
}

static int64_t number_in(const struct pass *p, const struct item *span, size_t field)
{
	int64_t number;

	return get_number(p, span, field, &number) ? number : NOT_GIVEN;
}

static struct call read_call(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;
	const struct tc_call *const known =
		tc_calls_find(&s->calls, tc_unquoted(get_json(p, span, NAME)));

	return (struct call){ known ? known->position : TC_IGNORES_POSITION, number_in(p, span, FD),
			      number_in(p, span, RET), number_in(p, span, OFFSET),
			      number_in(p, span, WHENCE) };
}

/* A file without a name is identified by its descriptor; for open, that is the call's result. */
static struct open_file *find_file(struct pass *p, const struct item *span, const struct call *call)
{
	struct state *const s = p->state;
	const word name = get_word(p, span, FILE_NAME);
	const int64_t key[] = { (int64_t)((uint64_t)get_word(p, span, CAT) << 32 | name),
				name		      ? 0 :
				call->fd != NOT_GIVEN ? call->fd :
							call->result };

	if (s->files.keys.count == MAX_FILES)
		TC_MAP_FREE(&s->files);
	struct open_file *const file = TC_MAP_AT(&s->files, TC_BYTES(key));

	if (s->files.is_new)
		file->is_channel = tc_is_channel(tc_unquoted(text_of(p->dictionary, name)));
	return file;
}

static enum op_class class_of(const struct state *s, word op)
{
	enum op_class sort = READ;

	while (sort < OTHER && s->ops[sort] != op)
		sort++;
	return sort;
}

static word size_bin(const struct state *s, int64_t bytes)
{
	return s->sizes[63 - __builtin_clzll((uint64_t)bytes)];
}

static enum layer layer_of(const struct pass *p, const struct item *call)
{
	const struct tc_str name = tc_unquoted(get_json(p, call, NAME));
	const struct tc_str cat = tc_unquoted(get_json(p, call, CAT));

	if (tc_starts(name, TC_STR("H5")) || tc_starts(cat, TC_STR("H5")))
		return HDF5;
	if (tc_starts(name, TC_STR("MPI_")) || tc_starts(name, TC_STR("PMPI_")) ||
	    tc_starts(cat, TC_STR("MPI")))
		return MPI_IO;
	return TC_IS(cat, "sys") || TC_IS(cat, "syscall") ? KERNEL : C_LIBRARY;
}

/* Notes that the process has a call of that op in that layer. */
static struct lowest *lowest_with(struct state *s, word process, word op, enum layer layer)
{
	const word key[] = { process, class_of(s, op) };
	struct lowest *const lowest = TC_MAP_AT(&s->lowest, TC_BYTES(key));

	if (s->lowest.is_new || layer < lowest->layer)
		*lowest = (struct lowest){ .layer = layer };
	return lowest;
}

/* An aggregate counts as so many calls of its mean size, in no known order. */
static bool add_aggregate(struct pass *p, const struct item *record)
{
	struct state *const s = p->state;
	int64_t count, time, start;

	if (record->kind != TC_AGGREGATE || !get_word(p, record, OP) ||
	    !get_number(p, record, COUNT, &count) || count <= 0)
		return false;
	const word file = get_word(p, record, FILE_NAME);
	const word op = tc_is_channel(tc_unquoted(text_of(p->dictionary, file))) ?
				s->ops[OTHER] :
				get_word(p, record, OP);
	const int64_t bytes = class_of(s, op) <= WRITE ? number_in(p, record, SIZE) : 0;
	const struct total_key key = { process_of(p, record),
				       tid_of(p, record),
				       op,
				       bytes > 0 ? size_bin(s, TC_MAX(bytes / count, 1)) : 0,
				       get_word(p, record, NAME),
				       file,
				       layer_of(p, record) };
	struct lowest *const lowest = lowest_with(s, key.process, op, key.layer);
	struct total *const total = TC_MAP_AT(&s->totals, TC_BYTES(key));
	struct entry *const sum = &total->sum;

	total->key = key;
	if (__builtin_add_overflow(sum->count, count, &sum->count))
		tc_reject_field(p->tool, record->record, p->fields[COUNT],
				"small enough to add up");
	if (tc_to_time(tc_get(record->record, TC_DUR), &time) && time > 0) {
		sum->time += time;
		lowest->time += lowest->layer == key.layer ? time : 0;
	}
	if (tc_to_time(tc_get(record->record, TC_TS), &start)) {
		total->starts.start = sum->has_start ? TC_MIN(total->starts.start, start) : start;
		total->starts.end = sum->has_start ? TC_MAX(total->starts.end, start) : start;
		sum->has_start = true;
	}
	return false;
}

/* How much of a span's time is taken to be that of aggregated calls within it. */
static tc_wide aggregated_within(struct pass *p, const struct item *span, word op, tc_wide time)
{
	const enum layer layer = layer_of(p, span);
	struct lowest *const lowest = lowest_with(p->state, p->thread->process, op, layer);
	const tc_wide within = lowest->layer < layer ? TC_MIN(time, lowest->time) : 0;

	lowest->time -= within;
	return within;
}

/* Counts the aggregates of each process's lowest layers, and notes when its threads had any. */
static void end_part(struct pass *p)
{
	struct state *const s = p->state;
	TC_MAP(struct total) threads = { 0 };

	TC_MAP_FOR (total, &s->totals) {
		const struct total_key key = total->key;
		const word ids[] = { key.process, key.tid };
		struct entry entry = { .count = total->sum.count, .time = total->sum.time };

		if (lowest_with(s, key.process, key.op, key.layer)->layer != key.layer)
			continue;
		table_add(&p->tables[AGGREGATED], KEY(key.process, key.tid), &entry);
		table_add(&p->tables[BY_THREAD], KEY(key.op, key.size, 0, key.process, key.tid),
			  &entry);
		entry.example = (struct example){ key.file, key.process,
						  .longest = entry.time / entry.count };
		table_add(&p->tables[BY_FILE],
			  KEY(key.op, key.size, 0, key.name, family_of(p->dictionary, key.file)),
			  &entry);
		if (!total->sum.has_start)
			continue;
		struct total *const thread = TC_MAP_AT(&threads, TC_BYTES(ids));

		if (threads.is_new)
			*thread = *total;
		thread->starts.start = TC_MIN(thread->starts.start, total->starts.start);
		thread->starts.end = TC_MAX(thread->starts.end, total->starts.end);
	}
	TC_MAP_FOR (thread, &threads)
		table_add(
			&p->tables[AGGREGATED], KEY(thread->key.process, thread->key.tid),
			&(struct entry){ .wall = (tc_wide)thread->starts.end - thread->starts.start,
					 .has_start = true,
					 .start = thread->starts.start });
	TC_MAP_FREE(&threads);
	TC_MAP_FREE(&s->totals);
	TC_MAP_FREE(&s->lowest);
}

static void add_call(struct pass *p, const struct item *span, struct inner_io *inner)
{
	const struct state *const s = p->state;
	const struct call call = read_call(p, span);
	struct open_file *const file = find_file(p, span, &call);
	const word op = file->is_channel ? s->ops[OTHER] : get_word(p, span, OP);
	const word path = get_word(p, span, FILE_NAME);
	const int64_t bytes = number_in(p, span, SIZE);
	struct entry entry = { .time = TC_MAX(tc_length(span->time) - inner->time, 0) };
	const enum op_class sort = class_of(s, op);
	word size = 0, order = 0;

	if (sort == METADATA) {
		follow_metadata(&file->cursor, &call);
	} else if (sort != OTHER && bytes > 0) {
		size = size_bin(s, bytes);
		if (path || call.fd != NOT_GIVEN)
			order = s->orders[follow_transfer(&file->cursor, &call, bytes)];
	}
	struct counted *const counted = &inner->last[sort];

	inner->any = true;
	inner->time += entry.time;
	if (TC_UNLIKELY(s->totals.keys.count))
		entry.time -= aggregated_within(p, span, op, entry.time);
	if (counted->is_known) {
		table_add_to(&p->tables[BY_FILE], counted->by_file, &entry);
		table_add_to(&p->tables[BY_THREAD], counted->by_thread, &entry);
		return;
	}
	entry.count = 1;
	counted->is_known = true;
	counted->by_thread =
		table_add(&p->tables[BY_THREAD],
			  KEY(op, size, order, p->thread->process, p->thread->tid), &entry);
	entry.example = (struct example){ path, p->thread->id, .longest = entry.time };
	counted->by_file = table_add(
		&p->tables[BY_FILE],
		KEY(op, size, order, get_word(p, span, NAME), family_of(p->dictionary, path)),
		&entry);
}

static void join(struct inner_io *sum, const struct inner_io *later)
{
	sum->any = true;
	sum->time += later->time;
	for (size_t i = 0; i < CLASSES; i++)
		if (later->last[i].is_known)
			sum->last[i] = later->last[i];
}

static void add_span(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;

	TC_GROW(s->inner, s->inner_capacity, span->depth + (size_t)1);
	struct inner_io *const within = &s->inner[span->depth];

	if (get_word(p, span, OP))
		add_call(p, span, within);
	if (!within->any)
		return;
	if (span->depth)
		join(within - 1, within);
	*within = (struct inner_io){ 0 };
}

static void end_thread(struct pass *p)
{
	TC_MAP_FREE(&((struct state *)p->state)->files);
}

static void finish(struct pass *p)
{
	struct state *const s = p->state;

	tc_calls_free(&s->calls);
	free(s->inner);
	TC_MAP_FREE(&s->totals);
	TC_MAP_FREE(&s->lowest);
	TC_MAP_FREE(&s->files);
}

const struct topic io_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct state),
	.start = start,
	.record = add_aggregate,
	.span = add_span,
	.end_thread = end_thread,
	.end_part = end_part,
	.finish = finish,
};
