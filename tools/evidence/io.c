/* I/O calls by size and order. A call that hands its work to an inner one counts once. */
#include "aggregates.h"
#include "counters.h"
#include "cursor.h"
#include "file_uses.h"

#define MAX_FILES 65536 /* beyond these, a thread's cursors are forgotten */
#define RECENT_SORTS 256
#define FILES_OF_A_FAMILY 16 /* whose uses are kept */

static const struct field_plan fields[] = { IO_FIELDS(AS_FIELD_PLAN){ 0 } };

static const struct table_plan tables[] = {
	[BY_FILE] = { "io", { "op", "size", "order", "name", "file" } },
	[BY_THREAD] = { "process-io", { "op", "size", "order", "of", "tid" } },
	[AGGREGATED] = { "aggregated-io", { "of", "tid" } },
	[FAMILIES] = { "file-family", { "file" } },
	[FILE_USES] = { "file-use", { "file", "use", "path" } },
	[FILE_USERS] = { "file-users", { "file", "op", "path" } },
	[COUNTED_RUNS] = { "counted-run", { "source", "partial", "overrun" } },
	[COUNTED_PATH] = { "counted-path", { "state", "name", "op", "size", "file" } },
	[SHARED_FILES] = { "shared-file", { "file", "facts" } },
	[OWN_FILES] = { "own-files", { "facts" } },
	[STORAGE_TARGETS] = { "storage-target", { "target" } },
	{ 0 },
};

struct open_file {
	bool is_channel;
	struct cursor cursor;
	struct file_uses uses;
};

/* The rows in which a call was counted. An outer call of its class only adds time to them. */
struct counted {
	bool is_known;
	uint32_t by_file, by_thread;
};

/* What decides a call's rows. A thread makes few sorts of call, so their rows are remembered. */
struct call_sort {
	word op, size, order, name, family, thread;
	struct counted rows;
};

/* The I/O within an open span. */
struct inner_io {
	bool any;
	tc_wide time;
	struct counted last[CLASSES];
};

struct state {
	struct io_words words;
	word orders[ORDERS];
	struct inner_io *inner; /* by depth */
	size_t inner_capacity;
	TC_MAP(struct open_file) files; /* of the current thread */
	int64_t latest_file[2];		/* the key of `files.latest` */
	struct call_sort recent[RECENT_SORTS];
	struct aggregates aggregates;
	struct counters counters;
};

static void set_up(struct table *own)
{
	own[FAMILIES].has_patterns = true;
	own[FILE_USES].most_alike = own[FILE_USERS].most_alike = FILES_OF_A_FAMILY;
}

static void start(struct pass *p)
{
	struct state *const s = p->state;

	s->words.ops[READ] = word_of(p->dictionary, tc_op_json(TC_OP_READ));
	s->words.ops[WRITE] = word_of(p->dictionary, tc_op_json(TC_OP_WRITE));
	s->words.ops[METADATA] = word_of(p->dictionary, tc_op_json(TC_OP_METADATA));
	s->words.ops[OTHER] = word_of(p->dictionary, tc_op_json(TC_OP_OTHER));
	s->words.open = string_word(p->dictionary, TC_STR("open"));
	s->aggregates.words = s->counters.words = &s->words;
	s->orders[FORWARD] = string_word(p->dictionary, TC_STR("forward"));
	s->orders[BACKWARD] = string_word(p->dictionary, TC_STR("backward"));
	for (size_t bin = 0; bin < SIZE_BINS; bin++)
		s->words.sizes[bin] = number_word(p->dictionary, INT64_C(1) << bin);
}

static struct call read_call(struct pass *p, const struct item *span)
{
	const struct tc_call *const known = call_of(p->dictionary, get_word(p, span, NAME));

	return (struct call){ known ? known->position : TC_IGNORES_POSITION, number_in(p, span, FD),
			      number_in(p, span, RET), number_in(p, span, OFFSET),
			      number_in(p, span, WHENCE) };
}

static void forget_files(struct pass *p)
{
	struct state *const s = p->state;

	TC_MAP_FOR (file, &s->files)
		add_file_uses(p, &s->words, &file->uses);
	TC_MAP_FREE(&s->files);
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

	if (s->files.keys.count && key[0] == s->latest_file[0] && key[1] == s->latest_file[1])
		return &s->files.values[s->files.latest];
	memcpy(s->latest_file, key, sizeof(key));
	if (s->files.keys.count == MAX_FILES)
		forget_files(p);
	struct open_file *const file = TC_MAP_AT(&s->files, TC_BYTES(key));

	if (s->files.is_new) {
		file->is_channel = tc_is_channel(tc_unquoted(text_of(p->dictionary, name)));
		file->uses.path = file->is_channel ? 0 : name;
	}
	return file;
}

static struct counted rows_for(struct pass *p, struct call_sort c)
{
	struct state *const s = p->state;
	struct call_sort *const known =
		&s->recent[(c.name * 61 + c.size * 7 + c.order * 29 + c.family) % RECENT_SORTS];

	if (known->op == c.op && known->size == c.size && known->order == c.order &&
	    known->name == c.name && known->family == c.family && known->thread == c.thread)
		return known->rows;
	c.rows = (struct counted){
		true, table_row(&p->tables[BY_FILE], KEY(c.op, c.size, c.order, c.name, c.family)),
		table_row(&p->tables[BY_THREAD],
			  KEY(c.op, c.size, c.order, p->thread->process, p->thread->tid))
	};
	*known = c;
	return c.rows;
}

static void add_call(struct pass *p, const struct item *span, struct inner_io *inner)
{
	struct state *const s = p->state;
	const struct call call = read_call(p, span);
	struct open_file *const file = find_file(p, span, &call);
	const word op = file->is_channel ? s->words.ops[OTHER] : get_word(p, span, OP);
	const word path = get_word(p, span, FILE_NAME);
	const int64_t bytes = number_in(p, span, SIZE);
	tc_wide time = TC_MAX(tc_length(span->time) - inner->time, 0);
	const enum op_class sort = class_of(&s->words, op);
	word size = 0, order = 0;

	if (sort == METADATA) {
		follow_metadata(&file->cursor, &call);
	} else if (sort != OTHER && bytes > 0) {
		size = size_bin(&s->words, bytes);
		if (path || call.fd != NOT_GIVEN)
			order = s->orders[follow_transfer(&file->cursor, &call, bytes)];
	}
	struct counted *const counted = &inner->last[sort];

	inner->any = true;
	inner->time += time;
	if (TC_UNLIKELY(s->aggregates.totals.keys.count))
		time -= aggregated_within(p, &s->aggregates, span, op, time);
	if (counted->is_known) {
		table_add_calls(&p->tables[BY_FILE], counted->by_file, 0, time, 0);
		table_add_calls(&p->tables[BY_THREAD], counted->by_thread, 0, time, 0);
		return;
	}
	*counted = rows_for(p, (struct call_sort){ op, size, order, get_word(p, span, NAME),
						   family_of(p->dictionary, path),
						   .thread = p->thread->id });
	table_add_calls(&p->tables[BY_THREAD], counted->by_thread, 1, time, 0);
	table_add_calls(&p->tables[BY_FILE], counted->by_file, 1, time,
			size || file->is_channel ? TC_MAX(bytes, 0) : 0);
	table_add_example(&p->tables[BY_FILE], counted->by_file,
			  &(struct example){ path, p->thread->id, .longest = time });
	if (call.effect == TC_OPENS && (call.result >= 0 || call.result == NOT_GIVEN))
		file->uses.opens++;
	if (size && sort <= WRITE && file->cursor.has_end)
		note_transfer(&file->uses.transfers[sort], file->cursor.end_of_last, bytes);
	if (size && sort <= WRITE)
		file->uses.moved[sort] += bytes;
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

static bool add_record(struct pass *p, const struct item *record)
{
	struct state *const s = p->state;

	if (!add_counters(p, &s->counters, record) && record->kind == TC_AGGREGATE)
		add_aggregate(p, &s->aggregates, record);
	return false;
}

static void end_part(struct pass *p)
{
	struct state *const s = p->state;

	count_aggregates(p, &s->aggregates);
	end_counters(p, &s->counters);
}

static void finish(struct pass *p)
{
	struct state *const s = p->state;

	tc_free(s->inner);
	free_aggregates(&s->aggregates);
	free_counters(&s->counters);
	TC_MAP_FREE(&s->files);
}

const struct topic io_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct state),
	.set_up = set_up,
	.start = start,
	.record = add_record,
	.span = add_span,
	.end_thread = forget_files,
	.end_part = end_part,
	.finish = finish,
};
