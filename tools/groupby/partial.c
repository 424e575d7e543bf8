/* Writes a partial; merge.c reads it. Wide numbers are quoted, so that jq cannot round them. */
#include "partial.h"

#include <inttypes.h>

#define LINE_SIZE 60000

struct partial {
	struct summary *summary;
	struct tc_buf *out;
	const char *open_table; /* of the line being written */
	size_t first_item;
	int64_t items;
};

bool check_partial_plan(const struct summary *s)
{
	static const char *const ids[] = { "event_id", "parent_id", "root_id" };

	for (size_t i = 0; i < TC_COUNT(ids); i++)
		if (plan_has_key(&s->plan, s->tool, ids[i]) ||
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
	const struct summary *const s = p->summary;

	for (uint32_t group = 0; group < s->keys.count; group++) {
		struct tc_str key = tc_interned(&s->keys, group);

		start_item(p, "groups");
		put_wide(p, s->groups[group].count, 0);
		put_small(p, s->groups[group].kinds);
		put_small(p, s->groups[group].untimed);
		while (key.size)
			put_text(p, take_key_part(&key));
	}
}

static void put_moments(struct partial *p, uint32_t group, uint32_t column)
{
	const struct moments m = summary_moments(p->summary, group, column);

	if (!m.any)
		return;
	start_item(p, "moments");
	put_small(p, group);
	put_small(p, column);
	put_small(p, m.aggregated);
	put_wide(p, m.weight, 0);
	put_wide(p, m.sum, DECIMALS);
	put_wide(p, m.min, DECIMALS);
	put_wide(p, m.max, DECIMALS);
	put_wide(p, (uint64_t)m.squares.low, 0);
	put_wide(p, (uint64_t)(m.squares.low >> 64), 0);
	put_wide(p, (uint64_t)m.squares.high, 0);
	put_wide(p, (uint64_t)(m.squares.high >> 64), 0);
}

static void put_sets(struct partial *p)
{
	const struct summary *const s = p->summary;

	for (uint32_t i = 0; i < s->histogram.count; i++) {
		start_item(p, "buckets");
		put_small(p, s->histogram.buckets[i].group);
		put_small(p, s->histogram.buckets[i].column);
		put_wide(p, s->histogram.buckets[i].count, 0);
		put_wide(p, s->histogram.buckets[i].least, DECIMALS);
	}
	for (uint32_t i = 0; i < s->distinct_values.count; i++) {
		const struct distinct_value entry = summary_distinct(s, i);

		start_item(p, "distinct");
		put_small(p, entry.group);
		put_small(p, entry.position);
		put_text(p, tc_interned(&s->distinct_texts, entry.value));
	}
	for (size_t i = 0; i < s->busy.count; i++) {
		start_item(p, "busy");
		put_small(p, s->busy.intervals[i].group);
		put_wide(p, s->busy.intervals[i].start, 0);
		put_wide(p, s->busy.intervals[i].end, 0);
	}
}

static void put_extent(struct partial *p, const char *table, struct extent extent)
{
	if (extent.first > extent.last)
		return;
	start_item(p, table);
	put_wide(p, extent.first, 0);
	put_wide(p, extent.last, 0);
}

void write_partial(struct summary *s)
{
	struct partial p = { .summary = s, .out = tc_begin(s->tool) };

	tc_putf(p.out, ",\"kind\":\"partial\",\"version\":%d,\"options\":", PARTIAL_VERSION);
	put_settings(p.out, s->plan.settings);
	tc_end(s->tool);
	put_fields(&p);
	put_extent(&p, "extent", s->extent);
	put_groups(&p);
	for (uint32_t group = 0; group < s->keys.count; group++)
		for (uint32_t column = 0; column < s->plan.column_count; column++)
			put_moments(&p, group, column);
	busy_unite(&s->busy);
	put_sets(&p);
	put_extent(&p, "job", s->job);
	end_line(&p);
	tc_putf(tc_begin(s->tool), ",\"kind\":\"partial-end\",\"items\":%" PRId64, p.items);
	tc_end(s->tool);
}
