/* Reads what partial.c writes, trusting none of it. */
#include "partial.h"

#include <inttypes.h>
#include <stdlib.h>

/* The fields of a partial's lines, in the order of field_names. */
enum { KIND = 1, VERSION, ITEMS, OPTIONS, NAME, TOOL, MESSAGE };

static const char *const field_names[] = { "kind",	   "version", "items",	"options",
					   "options.name", "tool",    "message" };

struct merge {
	struct summary *summary;
	const char *pick;
	struct settings *adopted;
	struct tc_scanner scanner; /* the tool's own stands for the records behind the partials */
	struct tc_buf options;	   /* what every partial must have; empty until known */
	struct tc_buf text, key;

	bool inside;	   /* between a partial's first line and its last */
	bool passing_over; /* that partial, as it is not the one to pick */
	uint64_t headers;  /* of the partials read from this file */
	int64_t items;
	uint32_t *groups; /* ours, by the partial's numbers */
	size_t group_count, group_capacity;
	struct tc_str rest; /* of the line's items */
};

static bool damaged(struct merge *m)
{
	return tc_reject(m->summary->tool, "this partial is damaged; make it again");
}

/* The take_* functions give a harmless value once the run has failed. */
static struct tc_str take_text(struct merge *m)
{
	struct tc_str item = TC_STR("");

	if (!tc_next_item(&m->rest, &item))
		damaged(m);
	return tc_to_text(item, &m->text);
}

/* Most numbers are whole, and are read 16 digits at a time. */
static bool parse_number(struct tc_str text, int32_t scale, tc_wide *number)
{
	const size_t leading = text.size > 16 ? text.size - 16 : 0;
	uint64_t high = 0, low;

	if (leading > 4 ||
	    (leading && !tc_parse_digits((struct tc_str){ text.at, leading }, &high)) ||
	    !tc_parse_digits((struct tc_str){ text.at + leading, text.size - leading }, &low))
		return tc_parse_wide(text, scale, number);
	*number = ((tc_wide)high * 10000000000000000 + low) * (scale ? ONE : 1);
	return true;
}

/* `scale` is 0 or DECIMALS. */
static tc_wide take_number(struct merge *m, int32_t scale, tc_wide least, tc_wide most)
{
	tc_wide number;

	if (parse_number(take_text(m), scale, &number) && number >= least && number <= most)
		return number;
	damaged(m);
	return least;
}

static uint32_t take_below(struct merge *m, size_t limit)
{
	return (uint32_t)take_number(m, 0, 0, (tc_wide)limit - 1);
}

static int64_t take_from(struct merge *m, int64_t least)
{
	return (int64_t)take_number(m, 0, least, INT64_MAX);
}

static tc_wide take_value(struct merge *m)
{
	return take_number(m, DECIMALS, -VALUE_LIMIT, VALUE_LIMIT);
}

static tc_uwide take_128_bits(struct merge *m)
{
	const tc_uwide low = (tc_uwide)take_number(m, 0, 0, UINT64_MAX);

	return low | (tc_uwide)take_number(m, 0, 0, UINT64_MAX) << 64;
}

static uint32_t take_group(struct merge *m)
{
	const uint32_t number = take_below(m, m->group_count);

	return tc_ok(m->summary->tool) ? m->groups[number] : 0;
}

/* A JSON value within a string; it goes into the output, so it must be valid and on one line. */
static struct tc_str take_json(struct merge *m)
{
	const struct tc_str json = take_text(m);

	if (json.size && !memchr(json.at, '\n', json.size) &&
	    tc_skip_value(json) == json.at + json.size)
		return json;
	damaged(m);
	return (struct tc_str){ 0 };
}

static void read_field(struct merge *m)
{
	tc_note_seen(m->summary->tool, take_text(m));
}

static void read_group(struct merge *m)
{
	struct group group = { .count = take_from(m, 0) };

	group.kinds = take_below(m, UINT32_MAX);
	group.untimed = take_below(m, 2);
	m->key.size = 0;
	for (uint32_t i = 0; i < m->summary->plan.key_count; i++) {
		tc_put(&m->key, take_json(m));
		tc_put_char(&m->key, '\n');
	}
	TC_GROW(m->groups, m->group_capacity, m->group_count + 1);
	m->groups[m->group_count] = summary_group(m->summary, tc_content(&m->key));
	summary_add_group(m->summary, m->groups[m->group_count++], group);
}

static void read_moments(struct merge *m)
{
	const uint32_t group = take_group(m);
	const uint32_t column = take_below(m, m->summary->plan.column_count);
	struct moments moments = { .aggregated = take_below(m, 2) };

	moments.weight = take_from(m, 0);
	moments.sum = take_number(m, DECIMALS, -SUM_LIMIT, SUM_LIMIT);
	moments.min = take_value(m);
	moments.max = take_value(m);
	moments.squares.low = take_128_bits(m);
	moments.squares.high = take_128_bits(m);
	summary_add_moments(m->summary, group, column, &moments);
}

static void read_bucket(struct merge *m)
{
	struct bucket bucket = { .group = take_group(m) };

	bucket.column = take_below(m, m->summary->plan.column_count);
	bucket.count = take_from(m, 1);
	bucket.least = take_value(m);
	if (!histogram_add(&m->summary->histogram, bucket))
		damaged(m);
}

static void read_distinct(struct merge *m)
{
	const uint32_t group = take_group(m);
	const uint32_t position = take_below(m, m->summary->plan.distinct_count);

	m->key.size = 0;
	tc_put(&m->key, take_json(m));
	tc_terminated(&m->key);
	summary_add_distinct(m->summary, group, position, tc_content(&m->key));
}

static void read_busy(struct merge *m)
{
	struct interval interval = { .group = take_group(m) };

	interval.start = take_from(m, INT64_MIN);
	interval.end = take_from(m, interval.start);
	busy_add(&m->summary->busy, interval);
}

static void read_job(struct merge *m)
{
	const int64_t start = take_from(m, INT64_MIN), end = take_from(m, start);

	m->summary->first_start = TC_MIN(m->summary->first_start, start);
	m->summary->last_end = TC_MAX(m->summary->last_end, end);
}

static void read_table(struct merge *m, struct tc_str kind, struct tc_str items)
{
	static const struct {
		const char *kind;
		void (*read_item)(struct merge *m);
	} tables[] = {
		{ "partial-fields", read_field },      { "partial-groups", read_group },
		{ "partial-moments", read_moments },   { "partial-buckets", read_bucket },
		{ "partial-distinct", read_distinct }, { "partial-busy", read_busy },
		{ "partial-job", read_job },
	};
	size_t i = 0;

	while (i < TC_COUNT(tables) && !tc_equal(kind, tc_str_of(tables[i].kind)))
		i++;
	if (i == TC_COUNT(tables) || tc_type_of(items) != TC_ARRAY) {
		damaged(m);
		return;
	}
	for (m->rest = items; tc_ok(m->summary->tool) && tc_trim(m->rest).size > 1; m->items++)
		tables[i].read_item(m);
}

static void adopt_settings(struct merge *m, struct tc_str options)
{
	if (!read_settings(m->adopted, options)) {
		damaged(m);
		return;
	}
	put_settings(&m->options, m->adopted);
	plan_make(&m->summary->plan, m->summary->tool, m->adopted);
}

static void read_header(struct merge *m, const struct tc_record *header)
{
	struct tc_tool *const t = m->summary->tool;
	const struct tc_str version = tc_get(header, VERSION), options = tc_get(header, OPTIONS);
	int64_t number = 0;

	if (tc_to_int(version, &number) && number > PARTIAL_VERSION)
		tc_reject(t,
			  "this partial is of version %" PRId64
			  ", newer than this program's %d; upgrade tc-groupby",
			  number, PARTIAL_VERSION);
	else if (number < 1 || !options.size)
		damaged(m);
	m->inside = true;
	m->passing_over = m->pick &&
			  !tc_equal(tc_to_text(tc_get(header, NAME), &m->text), tc_str_of(m->pick));
	if (!tc_ok(t) || m->passing_over)
		return;
	if (!m->options.size)
		adopt_settings(m, options);
	if (!tc_equal(options, tc_content(&m->options)))
		tc_reject(t, "this partial was made with other options: %.*s, not %.600s%s",
			  (int)TC_MIN(options.size, 600), options.at, tc_terminated(&m->options),
			  tc_has(header, NAME) && !m->pick ? "; choose a summary with --pick" : "");
	m->headers++;
	m->items = 0;
	m->group_count = 0;
}

static bool cut_short(struct merge *m)
{
	return tc_reject(m->summary->tool, "this partial is cut short; make it again");
}

static void read_line(struct merge *m, struct tc_str line)
{
	struct tc_tool *const t = m->summary->tool;
	struct tc_record record;
	const bool valid = tc_scan(&m->scanner, line, &record);
	const struct tc_str kind = valid ? tc_unquoted(tc_get(&record, KIND)) : TC_STR("");
	int64_t items;

	if (TC_IS(kind, "tc-error"))
		tc_fail_upstream(t, tc_to_text(tc_get(&record, TOOL), &m->key),
				 tc_to_text(tc_get(&record, MESSAGE), &m->text));
	else if (valid ? m->inside && TC_IS(kind, "partial") : m->inside || tc_line_is_cut(t->in))
		cut_short(m);
	else if (TC_IS(kind, "partial"))
		read_header(m, &record);
	else if (!m->inside)
		tc_reject(t, "not a partial; --merge reads what tc-groupby --partial writes");
	else if (m->passing_over)
		m->inside = !TC_IS(kind, "partial-end");
	else if (!TC_IS(kind, "partial-end"))
		read_table(m, kind, tc_get(&record, ITEMS));
	else if (tc_to_int(tc_get(&record, ITEMS), &items) && items == m->items)
		m->inside = false;
	else
		damaged(m);
}

/* A line of a table that is passed over need not be scanned. */
static bool is_needless(const struct merge *m, struct tc_str line)
{
	return m->inside && m->passing_over && tc_starts(line, TC_STR("{\"kind\":\"partial-")) &&
	       tc_ends(line, TC_STR("]}"));
}

static void read_file(struct merge *m)
{
	struct tc_tool *const t = m->summary->tool;
	struct tc_str line;
	bool empty = true;

	m->headers = 0;
	while (tc_next_line(t, &line)) {
		if (!tc_trim(line).size || is_needless(m, line))
			continue;
		empty = false;
		read_line(m, line);
	}
	/* Even a partial of no records has lines, so an empty file is what a failure left. */
	if (m->inside || (empty && t->files.count))
		cut_short(m);
	else if (m->pick && !empty && !m->headers)
		tc_reject(t, "there is no summary called '%s' in this file", m->pick);
}

void merge_partials(struct summary *s, const char *pick, struct settings *adopted)
{
	struct merge m = { .summary = s, .pick = pick, .adopted = adopted };

	for (size_t i = 0; i < TC_COUNT(field_names); i++)
		tc_scanner_want(&m.scanner, tc_str_of(field_names[i]));
	if (any_settings(s->plan.settings))
		put_settings(&m.options, s->plan.settings);
	while (tc_next_file(s->tool))
		read_file(&m);
	tc_scanner_free(&m.scanner);
	tc_buf_free(&m.options);
	tc_buf_free(&m.text);
	tc_buf_free(&m.key);
	free(m.groups);
}
