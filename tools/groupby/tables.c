#include "tables.h"

#include "groupby/lib/widen.h"
#include "table/lib/seen.h"

bool reject_damaged(struct tc_tool *t)
{
	return tc_reject(t, "this partial is damaged; make it again");
}

/* The take_* functions give a harmless value once the run has failed. */
static struct tc_str take_text(struct table_reader *r)
{
	struct tc_str item = TC_STR("");

	if (!tc_next_item(&r->rest, &item))
		reject_damaged(r->summary->tool);
	return tc_to_text(item, &r->text);
}

/* Most numbers are whole, and are read 16 digits at a time. */
static inline bool parse_number(struct tc_str text, int32_t scale, tc_wide *number)
{
	const size_t leading = text.size > 16 ? text.size - 16 : 0;
	uint64_t high = 0, low;

	if (leading > 4 ||
	    (leading && !tc_parse_digits((struct tc_str){ text.at, leading }, &high)) ||
	    !tc_parse_digits((struct tc_str){ text.at + leading, text.size - leading }, &low))
		return tc_parse_wide(text, scale, number);
	*number = ((tc_wide)high * 10000000000000000 + low) * (scale ? TC_ONE : 1);
	return true;
}

/* As take_text, but quick for an item that is only digits, quoted or not. */
static inline struct tc_str take_numeral(struct table_reader *r)
{
	const bool is_quoted = r->rest.at[1] == '"';
	const char *const start = r->rest.at + 1 + is_quoted;
	const char *const end = start + tc_digit_run(start);

	if (TC_UNLIKELY(*r->rest.at != ',' || *end != (is_quoted ? '"' : ',')))
		return take_text(r);
	r->rest = tc_between(end + is_quoted, r->rest.at + r->rest.size);
	return tc_between(start, end);
}

/* `scale` is 0 or TC_DECIMALS. */
static inline tc_wide take_number(struct table_reader *r, int32_t scale, tc_wide least,
				  tc_wide most)
{
	tc_wide number;

	if (parse_number(take_numeral(r), scale, &number) && number >= least && number <= most)
		return number;
	reject_damaged(r->summary->tool);
	return least;
}

static uint32_t take_below(struct table_reader *r, size_t limit)
{
	return (uint32_t)take_number(r, 0, 0, (tc_wide)limit - 1);
}

static int64_t take_from(struct table_reader *r, int64_t least)
{
	return (int64_t)take_number(r, 0, least, INT64_MAX);
}

static tc_wide take_value(struct table_reader *r)
{
	return take_number(r, TC_DECIMALS, -TC_VALUE_LIMIT, TC_VALUE_LIMIT);
}

static tc_uwide take_128_bits(struct table_reader *r)
{
	const tc_uwide low = (tc_uwide)take_number(r, 0, 0, UINT64_MAX);

	return low | (tc_uwide)take_number(r, 0, 0, UINT64_MAX) << 64;
}

static uint32_t take_group(struct table_reader *r)
{
	const uint32_t number = take_below(r, r->group_count);

	return tc_ok(r->summary->tool) ? r->groups[number] : 0;
}

/* Adds the next item's text to the key. It is quick where only quotes are escaped. */
static void take_into_key(struct table_reader *r)
{
	if (tc_starts(r->rest, TC_STR(",\""))) {
		const char *at = r->rest.at + 2, *const end = r->rest.at + r->rest.size;
		char *to = tc_room(&r->key, r->rest.size);

		while (at < end && *at != '"' && (*at != '\\' || *++at == '"'))
			*to++ = *at++;
		if (at < end && *at == '"') {
			tc_commit(&r->key, to);
			r->rest = tc_between(at + 1, end);
			return;
		}
	}
	tc_put(&r->key, take_text(r));
}

/* A value goes into the output, so it must be valid and on one line. */
static bool is_json(struct tc_str value)
{
	return value.size && !memchr(value.at, '\n', value.size) &&
	       tc_skip_value(value) == value.at + value.size;
}

static bool is_key(struct tc_str key, uint32_t values)
{
	while (values && key.size && is_json(tc_take_key_value(&key)))
		values--;
	return !values && !key.size;
}

/* Partials share most of their keys, and one that the summary has needs no checking or widening. */
static uint32_t group_of_key(struct table_reader *r)
{
	struct tc_summary *const s = r->summary;
	const struct tc_str key = tc_content(&r->key);
	const uint32_t known = tc_intern_find(&s->sums.keys, key);

	if (known != TC_NONE)
		return known;
	if (!is_key(key, s->plan.key_count)) {
		reject_damaged(s->tool);
		return TC_NONE;
	}
	return s->plan.settings->max_buckets ? tc_widened_group(s, key) :
					       tc_sums_group(&s->sums, key);
}

static void read_field(struct table_reader *r)
{
	tc_note_seen(r->summary->tool, take_text(r));
}

static void read_group(struct table_reader *r)
{
	struct tc_group group = { .count = take_from(r, 0) };

	group.kinds = take_below(r, UINT32_MAX);
	group.untimed = take_below(r, 2);
	r->key.size = 0;
	for (uint32_t i = 0; i < r->summary->plan.key_count; i++) {
		take_into_key(r);
		tc_put_char(&r->key, '\n');
	}
	TC_GROW(r->groups, r->group_capacity, r->group_count + 1);
	r->groups[r->group_count] = group_of_key(r);
	if (tc_ok(r->summary->tool))
		tc_sums_add_group(&r->summary->sums, r->groups[r->group_count++], group);
}

static void read_moments(struct table_reader *r)
{
	const uint32_t group = take_group(r);
	const uint32_t column = take_below(r, r->summary->plan.column_count);
	struct tc_moments moments = { .aggregated = take_below(r, 2) };

	moments.weight = take_from(r, 0);
	moments.sum = take_number(r, TC_DECIMALS, -TC_SUM_LIMIT, TC_SUM_LIMIT);
	moments.min = take_value(r);
	moments.max = take_value(r);
	moments.squares.low = take_128_bits(r);
	moments.squares.high = take_128_bits(r);
	tc_sums_add_moments(&r->summary->sums, group, column, &moments);
}

static void read_sum(struct table_reader *r)
{
	const uint32_t group = take_group(r);
	const uint32_t column = take_below(r, r->summary->plan.column_count);
	const tc_wide sum = take_number(r, TC_DECIMALS, -TC_SUM_LIMIT, TC_SUM_LIMIT);

	if (!r->summary->plan.only_sums)
		reject_damaged(r->summary->tool);
	if (tc_ok(r->summary->tool))
		tc_sums_add_sum(&r->summary->sums, group, column, sum);
}

static void read_bucket(struct table_reader *r)
{
	const uint32_t group = take_group(r);
	const uint32_t column = take_below(r, r->summary->plan.column_count);
	const int64_t count = take_from(r, 1);

	if (!tc_histogram_add(&r->summary->histogram, group, column, take_value(r), count))
		reject_damaged(r->summary->tool);
}

static void read_distinct(struct table_reader *r)
{
	const uint32_t group = take_group(r);
	const uint32_t position = take_below(r, r->summary->plan.distinct_count);

	r->key.size = 0;
	take_into_key(r);
	tc_terminated(&r->key);
	if (is_json(tc_content(&r->key)))
		tc_summary_add_distinct(r->summary, group, position, tc_content(&r->key));
	else
		reject_damaged(r->summary->tool);
}

static void read_measure(struct table_reader *r)
{
	const uint32_t group = take_group(r);
	const struct tc_str measure = take_text(r);

	if (tc_ok(r->summary->tool))
		tc_summary_set_measure(r->summary, group, measure);
}

static void read_busy(struct table_reader *r)
{
	struct tc_piece interval = { .group = take_group(r) };

	interval.start = take_from(r, INT64_MIN);
	interval.end = take_from(r, interval.start);
	tc_busy_add(&r->summary->busy, interval.group, interval.start, interval.end);
}

/* Takes a number and its blank off padded `steps`, and moves `time` on by that much. */
static inline bool take_step(struct tc_str *steps, int64_t *time)
{
	const struct tc_str digits = { steps->at, TC_MIN(tc_digit_run(steps->at), steps->size) };
	tc_wide step;

	if (digits.size == steps->size || digits.at[digits.size] != ' ')
		return false;
	*steps = tc_between(digits.at + digits.size + 1, steps->at + steps->size);
	return parse_number(digits, 0, &step) && !__builtin_add_overflow(*time, step, time);
}

static void read_run(struct table_reader *r)
{
	struct tc_piece piece = { .group = take_group(r) };

	piece.end = take_from(r, INT64_MIN);
	struct tc_str steps = take_text(r);

	while (steps.size && tc_ok(r->summary->tool)) {
		const bool has_gap = take_step(&steps, &piece.end);

		piece.start = piece.end;
		if (has_gap && take_step(&steps, &piece.end))
			tc_busy_add(&r->summary->busy, piece.group, piece.start, piece.end);
		else
			reject_damaged(r->summary->tool);
	}
}

static void read_job(struct table_reader *r)
{
	const int64_t start = take_from(r, INT64_MIN), end = take_from(r, start);

	tc_extend(&r->summary->job, start, end);
}

/* The extent must come before the groups, since widening the buckets renumbers the summary's. */
static void read_extent(struct table_reader *r)
{
	const int64_t first = take_from(r, INT64_MIN), last = take_from(r, first);

	if (r->group_count || !r->summary->plan.settings->max_buckets)
		reject_damaged(r->summary->tool);
	else
		tc_widen_to_fit(r->summary, first, last);
}

void read_table(struct table_reader *r, struct tc_str kind, struct tc_str items)
{
	static const struct {
		const char *kind;
		void (*read_item)(struct table_reader *r);
	} known[] = {
		{ "partial-fields", read_field },      { "partial-groups", read_group },
		{ "partial-moments", read_moments },   { "partial-buckets", read_bucket },
		{ "partial-distinct", read_distinct }, { "partial-busy", read_busy },
		{ "partial-sums", read_sum },	       { "partial-measures", read_measure },
		{ "partial-runs", read_run },	       { "partial-job", read_job },
		{ "partial-extent", read_extent },
	};
	size_t i = 0;

	while (i < TC_COUNT(known) && !tc_equal(kind, tc_str_of(known[i].kind)))
		i++;
	if (i == TC_COUNT(known) || tc_type_of(items) != TC_ARRAY) {
		reject_damaged(r->summary->tool);
		return;
	}
	for (r->rest = items; tc_ok(r->summary->tool) && tc_trim(r->rest).size > 1; r->items++)
		known[i].read_item(r);
}

void table_reader_free(struct table_reader *r)
{
	tc_buf_free(&r->text);
	tc_buf_free(&r->key);
	tc_free(r->groups);
}
