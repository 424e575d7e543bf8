#include "format.h"

#include <stdlib.h>

#define VERSION 1
/* Far above any real sum, and far enough below 2^127 that adding rows cannot overflow. */
#define MAX_SUM ((tc_wide)1 << 96)

static const struct {
	const char *kind, *keys[MAX_KEYS];
} topics[TOPICS] = {
	[PROCESS] = { "process", { "of", "rank", "process", "ppid" } },
	[FORK] = { "fork", { "of", "child" } },
	[LAYER] = { "layer", { "of", "cat" } },
	[FUNCTION] = { "function", { "of", "cat", "name" } },
	[ROOT] = { "root", { "of", "name" } },
	[IO] = { "io", { "op", "size", "order", "name", "file" } },
	[PROCESS_IO] = { "process-io", { "op", "size", "order", "of" } },
	[STEPS] = { "steps", { "step", "of" } },
	[STEP] = { "step", { "step", "index" } },
	[STEP_PART] = { "step-part", { "step", "index", "name" } },
	[STATE] = { "state", { "of", "name", "comm", "caller" } },
	[FRAME] = { "frame", { "of", "process", "cause" } },
};

/* By topic, then by each key's text; the shorter goes first, which puts numbers in order. */
static int compare_rows(const void *a, const void *b, void *context)
{
	const struct table *const table = context;
	const struct key x = key_of(table, *(const uint32_t *)a);
	const struct key y = key_of(table, *(const uint32_t *)b);

	if (x.topic != y.topic)
		return TC_ORDER(x.topic, y.topic);
	for (size_t i = 0; i < MAX_KEYS; i++) {
		if (x.words[i] == y.words[i])
			continue;
		const struct tc_str p = text_of(table, x.words[i]), q = text_of(table, y.words[i]);

		return p.size != q.size ? TC_ORDER(p.size, q.size) : tc_compare(p, q);
	}
	return 0;
}

static void put_key(struct tc_buf *out, const char *name)
{
	TC_PUT(out, ",\"");
	tc_put(out, tc_str_of(name));
	TC_PUT(out, "\":");
}

static void put_word(struct tc_buf *out, const struct table *table, const char *name, word value)
{
	if (value) {
		put_key(out, name);
		tc_put(out, text_of(table, value));
	}
}

static void put_time(struct tc_buf *out, const char *name, tc_wide ns)
{
	put_key(out, name);
	tc_put_wide(out, ns, 3);
}

static void write_row(struct tc_tool *t, const struct table *table, uint32_t number)
{
	const struct key key = key_of(table, number);
	const struct row *const row = &table->rows[number];
	struct tc_buf *const out = tc_begin(t);

	put_key(out, "kind");
	tc_put_string(out, tc_str_of(topics[key.topic].kind));
	for (size_t i = 0; i < MAX_KEYS; i++)
		put_word(out, table, topics[key.topic].keys[i], key.words[i]);
	put_key(out, "count");
	tc_put_wide(out, row->count, 0);
	put_time(out, "time", row->time);
	if (row->usual)
		put_time(out, "usual", row->usual);
	if (row->has_start)
		put_time(out, "start", row->start);
	put_word(out, table, "example", row->example);
	put_word(out, table, "thread", row->thread);
	if (row->longest)
		put_time(out, "longest", row->longest);
	if (row->several)
		TC_PUT(out, ",\"several\":true");
	tc_end(t);
}

void write_evidence(struct tc_tool *t, const struct table *table)
{
	const uint32_t count = table->keys.count;

	if (!count)
		return;
	uint32_t *const order = tc_resize(NULL, count, sizeof(*order));

	for (uint32_t i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof(*order), compare_rows, (void *)table);
	tc_putf(tc_begin(t), ",\"kind\":\"evidence\",\"version\":%d,\"rows\":%u", VERSION, count);
	tc_end(t);
	for (uint32_t i = 0; i < count; i++)
		write_row(t, table, order[i]);
	free(order);
}

struct merge {
	struct tc_tool *tool;
	struct table *table;
	tc_field version, rows, count, time, usual, start, example, thread, longest, several;
	tc_field keys[TOPICS][MAX_KEYS];
	int64_t rows_due; /* of those that the last header announced */
};

static bool read_header(struct merge *m, const struct tc_record *record)
{
	int64_t version;

	if (m->rows_due)
		return tc_reject(m->tool, "the evidence before this line is cut short");
	if (!tc_need_int(m->tool, record, m->version, &version))
		return false;
	if (version != VERSION)
		return tc_reject(m->tool, "this evidence is from a newer tc-evidence");
	return tc_need_int(m->tool, record, m->rows, &m->rows_due);
}

/* An absent sum is 0. */
static bool read_sum(struct merge *m, const struct tc_record *record, tc_field field, tc_wide *sum)
{
	*sum = 0;
	if (!tc_has(record, field) ||
	    (tc_parse_wide(tc_get(record, field), field == m->count ? 0 : 3, sum) && *sum >= 0 &&
	     *sum < MAX_SUM))
		return true;
	return tc_reject_field(m->tool, record, field, "a number, 0 or more");
}

static bool read_row(struct merge *m, const struct tc_record *record, struct tc_str kind)
{
	struct key key = { 0 };
	struct entry entry = {
		.has_start = tc_has(record, m->start),
		.example = tc_get(record, m->example),
		.several = tc_has(record, m->several),
		.thread = word_of(m->table, tc_get(record, m->thread)),
	};

	while (key.topic < TOPICS && !tc_equal(kind, tc_str_of(topics[key.topic].kind)))
		key.topic++;
	if (key.topic == TOPICS || m->rows_due <= 0)
		return tc_reject(m->tool, "--merge reads what tc-evidence wrote, and this is not");
	m->rows_due--;
	for (size_t i = 0; i < MAX_KEYS; i++)
		key.words[i] = word_of(m->table, tc_get(record, m->keys[key.topic][i]));
	if (!read_sum(m, record, m->count, &entry.count) ||
	    !read_sum(m, record, m->time, &entry.time) ||
	    !read_sum(m, record, m->usual, &entry.usual) ||
	    !read_sum(m, record, m->longest, &entry.longest) ||
	    (entry.has_start && !tc_need_time(m->tool, record, m->start, &entry.start)))
		return false;
	table_add(m->table, &key, &entry);
	return true;
}

void merge_evidence(struct tc_tool *t, struct table *table)
{
	struct merge m = { .tool = t, .table = table };
	struct tc_record record;

	m.version = tc_want(t, "version");
	m.rows = tc_want(t, "rows");
	m.count = tc_want(t, "count");
	m.time = tc_want(t, "time");
	m.usual = tc_want(t, "usual");
	m.start = tc_want(t, "start");
	m.example = tc_want(t, "example");
	m.thread = tc_want(t, "thread");
	m.longest = tc_want(t, "longest");
	m.several = tc_want(t, "several");
	for (size_t topic = 0; topic < TOPICS; topic++)
		for (size_t i = 0; i < MAX_KEYS && topics[topic].keys[i]; i++)
			m.keys[topic][i] = tc_want(t, topics[topic].keys[i]);

	while (tc_next(t, &record)) {
		const struct tc_str kind = tc_unquoted(tc_get(&record, TC_KIND));

		if (TC_IS(kind, "evidence"))
			read_header(&m, &record);
		else
			read_row(&m, &record, kind);
	}
	if (m.rows_due)
		tc_fail(t, "the last evidence is cut short");
}
