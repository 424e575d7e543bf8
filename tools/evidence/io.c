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
	X(WHENCE, "args.whence", AS_NUMBER)
DECLARE_FIELDS(FIELDS);

enum { BY_FILE, BY_THREAD };

static const struct table_plan tables[] = {
	[BY_FILE] = { "io", { "op", "size", "order", "name", "file" } },
	[BY_THREAD] = { "process-io", { "op", "size", "order", "of", "tid" } },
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

struct state {
	word ops[CLASSES], orders[ORDERS], sizes[SIZE_BINS];
	struct tc_calls calls;
	struct inner_io *inner; /* by depth */
	size_t inner_capacity;
	TC_MAP(struct open_file) files; /* of the current thread */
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

static void add_call(struct pass *p, const struct item *span, struct inner_io *inner)
{
	const struct state *const s = p->state;
	const struct call call = read_call(p, span);
	struct open_file *const file = find_file(p, span, &call);
	const word op = file->is_channel ? s->ops[OTHER] : get_word(p, span, OP);
	const word path = get_word(p, span, FILE_NAME);
	const int64_t bytes = number_in(p, span, SIZE);
	struct entry entry = { .time = TC_MAX(tc_length(span->time) - inner->time, 0) };
	enum op_class sort = READ;
	word size = 0, order = 0;

	while (sort < OTHER && s->ops[sort] != op)
		sort++;
	if (sort == METADATA) {
		follow_metadata(&file->cursor, &call);
	} else if (sort != OTHER && bytes > 0) {
		size = s->sizes[63 - __builtin_clzll((uint64_t)bytes)];
		if (path || call.fd != NOT_GIVEN)
			order = s->orders[follow_transfer(&file->cursor, &call, bytes)];
	}
	struct counted *const counted = &inner->last[sort];

	inner->any = true;
	inner->time += entry.time;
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
	TC_MAP_FREE(&s->files);
}

const struct topic io_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct state),
	.start = start,
	.span = add_span,
	.end_thread = end_thread,
	.finish = finish,
};
