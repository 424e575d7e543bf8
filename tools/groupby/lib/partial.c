/* Writes a partial; tc-groupby reads it. Wide numbers are quoted, so that jq cannot round them. */
#include "partial.h"

#include "table/lib/seen.h"

#include <inttypes.h>

#define LINE_SIZE 60000
#define LONGEST_RUN 2000 /* intervals */

struct partial {
	struct tc_summary *summary;
	struct tc_buf *out;
	const char *open_table; /* of the line being written */
	size_t first_item;
	int64_t items;
};

bool tc_check_partial_plan(const struct tc_summary *s)
{
	static const char *const ids[] = { "event_id", "parent_id", "root_id" };

	for (size_t i = 0; i < TC_COUNT(ids); i++)
		if (tc_plan_has_key(&s->plan, s->tool, ids[i]) ||
		    tc_list_has(&s->plan.settings->distinct, ids[i]))
			return tc_misuse(
				s->tool,
				"a partial cannot go by %s, since every run numbers its spans afresh",
				ids[i]);
	return true;
}

static void end_line(struct partial *p)
{
	if (!p->open_table)
		return;
	tc_put_char(p->out, ']');
	tc_end(p->summary->tool);
	p->open_table = NULL;
}

/* A table's items follow each other in an array, over as many lines as they need. */
static void start_item(struct partial *p, const char *table)
{
	if (p->open_table &&
	    (strcmp(p->open_table, table) != 0 || p->out->size - p->first_item > LINE_SIZE))
		end_line(p);
	if (!p->open_table) {
		tc_putf(tc_begin(p->summary->tool), ",\"kind\":\"partial-%s\",\"items\":[", table);
		p->open_table = table;
		p->first_item = p->out->size;
	}
	p->items++;
}

static void separate(struct partial *p)
{
	if (p->out->size > p->first_item)
		tc_put_char(p->out, ',');
}

static void put_small(struct partial *p, uint32_t number)
{
	separate(p);
	tc_put_int(p->out, number);
}

static void put_wide(struct partial *p, tc_wide number, int32_t scale)
{
	separate(p);
	tc_put_char(p->out, '"');
	tc_put_wide(p->out, number, scale);
	tc_put_char(p->out, '"');
}

static void put_text(struct partial *p, struct tc_str text)
{
	separate(p);
	tc_put_string(p->out, text);
}

/* Most values are plain strings, which need only their quotes escaped. */
static void put_key_value(struct partial *p, struct tc_str json)
{
	const struct tc_str inside = tc_unquoted(json);
	const char *const end = inside.at + inside.size;

	if (inside.size == json.size || tc_skip_plain(inside.at, end) != end) {
		put_text(p, json);
		return;
	}
	TC_PUT(p->out, ",\"\\\"");
	tc_put(p->out, inside);
	TC_PUT(p->out, "\\\"\"");
}

static void put_fields(struct partial *p)
{
	struct tc_list names = { 0 };

	tc_list_seen(p->summary->tool, &names);
	for (size_t i = 0; i < names.count; i++) {
		start_item(p, "fields");
		put_text(p, tc_str_of(names.items[i]));
	}
	tc_list_free(&names);
}

static void put_groups(struct partial *p)
{
	const struct tc_summary *const s = p->summary;

	for (uint32_t group = 0; group < s->sums.keys.count; group++) {
		struct tc_str key = tc_interned(&s->sums.keys, group);

		start_item(p, "groups");
		put_wide(p, s->sums.groups[group].count, 0);
		put_small(p, s->sums.groups[group].kinds);
		put_small(p, s->sums.groups[group].untimed);
		while (key.size)
			put_key_value(p, tc_take_key_value(&key));
	}
}

static void put_moments(struct partial *p, uint32_t group, uint32_t column)
{
	const struct tc_moments m = tc_sums_moments(&p->summary->sums, group, column);

	if (!m.any)
		return;
	start_item(p, p->summary->plan.only_sums ? "sums" : "moments");
	put_small(p, group);
	put_small(p, column);
	if (p->summary->plan.only_sums) {
		put_wide(p, m.sum, TC_DECIMALS);
		return;
	}
	put_small(p, m.aggregated);
	put_wide(p, m.weight, 0);
	put_wide(p, m.sum, TC_DECIMALS);
	put_wide(p, m.min, TC_DECIMALS);
	put_wide(p, m.max, TC_DECIMALS);
	put_wide(p, (uint64_t)m.squares.low, 0);
	put_wide(p, (uint64_t)(m.squares.low >> 64), 0);
	put_wide(p, (uint64_t)m.squares.high, 0);
	put_wide(p, (uint64_t)(m.squares.high >> 64), 0);
}

static void put_sets(struct partial *p)
{
	const struct tc_summary *const s = p->summary;

	for (uint32_t group = 0; group < s->sums.keys.count; group++) {
		if (!tc_summary_measure(s, group).size)
			continue;
		start_item(p, "measures");
		put_small(p, group);
		put_text(p, tc_summary_measure(s, group));
	}
	for (size_t i = 0; i < s->histogram.count; i++) {
		start_item(p, "buckets");
		put_small(p, s->histogram.buckets[i].group);
		put_small(p, s->histogram.buckets[i].column);
		put_wide(p, s->histogram.buckets[i].count, 0);
		put_wide(p, s->histogram.buckets[i].least, TC_DECIMALS);
	}
	for (uint32_t i = 0; i < s->distinct_values.count; i++) {
		const struct tc_distinct_value entry = tc_summary_distinct(s, i);

		start_item(p, "distinct");
		put_small(p, entry.group);
		put_small(p, entry.position);
		put_text(p, tc_interned(&s->distinct_texts, entry.value));
	}
}

static void put_step(struct partial *p, int64_t from, int64_t to)
{
	char *const end =
		tc_print_uint(tc_room(p->out, TC_NUMBER_SIZE), (uint64_t)to - (uint64_t)from);

	tc_commit(p->out, TC_PRINT(end, " "));
}

/* There may be an interval for every call, so each is only the gap before it and its length. */
static void put_runs(struct partial *p)
{
	struct tc_busy *const busy = &p->summary->busy;
	struct tc_piece piece;

	tc_busy_unite(busy);
	for (bool has_more = tc_busy_take(busy, &piece); has_more;) {
		const uint32_t group = piece.group;
		int64_t time = piece.start;

		start_item(p, "runs");
		put_small(p, group);
		put_wide(p, time, 0);
		TC_PUT(p->out, ",\"");
		for (size_t i = 0; i < LONGEST_RUN && has_more && piece.group == group; i++) {
			put_step(p, time, piece.start);
			put_step(p, piece.start, piece.end);
			time = piece.end;
			has_more = tc_busy_take(busy, &piece);
		}
		tc_put_char(p->out, '"');
	}
}

static void put_extent(struct partial *p, const char *table, struct tc_extent extent)
{
	if (extent.first > extent.last)
		return;
	start_item(p, table);
	put_wide(p, extent.first, 0);
	put_wide(p, extent.last, 0);
}

void tc_write_partial(struct tc_summary *s)
{
	struct partial p = { .summary = s, .out = tc_begin(s->tool) };

	tc_putf(p.out, ",\"kind\":\"partial\",\"version\":%d,\"options\":", TC_PARTIAL_VERSION);
	tc_put_settings(p.out, s->plan.settings);
	tc_end(s->tool);
	put_fields(&p);
	put_extent(&p, "extent", s->extent);
	put_groups(&p);
	for (uint32_t group = 0; group < s->sums.keys.count; group++)
		for (uint32_t column = 0; column < s->plan.column_count; column++)
			put_moments(&p, group, column);
	put_sets(&p);
	put_runs(&p);
	put_extent(&p, "job", s->job);
	end_line(&p);
	tc_putf(tc_begin(s->tool), ",\"kind\":\"partial-end\",\"items\":%" PRId64, p.items);
	tc_end(s->tool);
}
