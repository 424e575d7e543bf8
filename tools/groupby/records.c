#include "records.h"

#include "finder.h"
#include "interval.h"
#include "widen.h"

#include <stdlib.h>

/* These stand where a value cannot go in a tally. */
#define NO_VALUE UINT64_MAX
#define WIDE_VALUE TALLY_VALUE_LIMIT

/* What is read of a record once, for all the summaries. */
struct entry {
	const struct tc_record *record;
	enum tc_kind kind;
	struct group own;
	int64_t calls; /* negative unless it is an aggregate */
	struct tc_interval interval;
	bool has_interval;		/* it has one, and some summary needs it */
	uint64_t values[TC_MAX_FIELDS]; /* by field, in grains of its column */
};

/* Feeds one summary. */
struct feed {
	struct finder finder;
	struct tc_intern units;
};

struct reader {
	struct tc_tool *tool;
	tc_field count;
	const struct column *columns[TC_MAX_FIELDS]; /* one for each field that is a value */
	uint32_t column_count;
	bool needs_intervals;
};

/* False if there is no value to add. The name of an earlier summary's bin is none, but no error. */
static bool read_wide_value(struct tc_tool *t, const struct tc_record *record,
			    const struct column *column, tc_wide *value)
{
	const struct tc_str text = tc_get(record, column->field);
	const tc_uwide limit = column->is_time ? VALUE_LIMIT / NANOSECOND : VALUE_LIMIT;

	if (!tc_parse_wide(tc_unquoted(text), column->is_time ? 3 : DECIMALS, value) ||
	    magnitude(*value) >= limit)
		return bin_named(text) == BINS &&
		       tc_reject_field(t, record, column->field, "a number below 2e19");
	*value *= column->is_time ? NANOSECOND : 1;
	return true;
}

static inline uint64_t read_value(const struct entry *entry, const struct column *column)
{
	const struct tc_str text = tc_get(entry->record, column->field);
	uint64_t whole;
	int64_t ns;

	if (!text.size)
		return NO_VALUE;
	if (entry->calls >= 0)
		return WIDE_VALUE;
	/* Sixteen digits, times 1000, still fit. */
	if (tc_parse_digits(text, &whole))
		return TC_MIN(column->is_time ? whole * 1000 : whole, WIDE_VALUE);
	return column->is_time && tc_to_time(text, &ns) ? TC_MIN((uint64_t)ns, WIDE_VALUE) :
							  WIDE_VALUE;
}

/* `piece` is NULL for all of the value. */
static void add_wide_value(struct summary *s, const struct entry *entry, uint32_t group,
			   uint32_t position, const struct tc_interval *piece)
{
	const struct column *const column = &s->plan.columns[position];
	tc_wide value;

	if (!read_wide_value(s->tool, entry->record, column, &value))
		return;
	if (piece)
		value = tc_share(value, grain_of(column), entry->interval, *piece);
	struct moments one = moments_of(value);

	one.aggregated = entry->calls >= 0 && !column->is_statistic;
	one.weight = one.aggregated ? entry->calls : 1;
	summary_add_moments(s, group, position, &one);
	if (column->has_percentiles)
		histogram_add(&s->histogram, (struct bucket){ value, 1, group, position });
}

static inline void add_value(struct summary *s, const struct entry *entry, uint32_t group,
			     uint32_t position, const struct tc_interval *piece)
{
	const struct column *const column = &s->plan.columns[position];
	uint64_t value = entry->values[column->field];

	if (value == WIDE_VALUE)
		add_wide_value(s, entry, group, position, piece);
	if (value >= WIDE_VALUE)
		return;
	if (piece)
		value = (uint64_t)tc_share(value, 1, entry->interval, *piece);
	summary_tally(s, group, position, value);
	if (column->has_percentiles)
		histogram_add(&s->histogram, (struct bucket){ (tc_wide)value * grain_of(column), 1,
							      group, position });
}

/* Adds all but the values of a record, or of the `piece` of it that lies in one bucket. */
static inline void join_group(struct summary *s, const struct entry *entry, uint32_t group,
			      struct tc_interval piece)
{
	const struct plan *const plan = &s->plan;
	struct group own = entry->own;

	own.count = piece.start == entry->interval.start ? own.count : 0;
	summary_add_group(s, group, own);
	if (plan->settings->rates && entry->has_interval && entry->kind != TC_AGGREGATE)
		busy_add(&s->busy, (struct interval){ piece.start, piece.end, group });
	for (uint32_t i = 0; i < plan->distinct_count; i++)
		if (tc_has(entry->record, plan->distinct[i]))
			summary_add_distinct(s, group, i, tc_get(entry->record, plan->distinct[i]));
}

static inline bool is_spread(const struct summary *s, const struct entry *entry)
{
	return s->plan.settings->spread && entry->has_interval && entry->kind != TC_AGGREGATE &&
	       tc_length(entry->interval);
}

/* The values that are not spread stay with the first piece. */
static void add_piece(struct summary *s, const struct entry *entry, uint32_t group,
		      struct tc_interval piece)
{
	join_group(s, entry, group, piece);
	for (uint32_t i = 0; i < s->plan.column_count; i++) {
		if (s->plan.columns[i].is_spread)
			add_value(s, entry, group, i, &piece);
		else if (piece.start == entry->interval.start)
			add_value(s, entry, group, i, NULL);
	}
}

/* `group` is that of the record's start. False, with nothing done, if it ends in that bucket. */
static bool spread(struct finder *finder, const struct entry *entry, uint32_t group)
{
	struct summary *const s = finder->summary;
	const struct tc_interval whole = entry->interval;
	const int64_t width = s->plan.keys[s->plan.time_key].bucket_width;
	const tc_wide first_edge = (tc_wide)finder->coarse[s->plan.time_key].bucket + width;

	if (whole.end <= first_edge)
		return false;
	if (tc_length(whole) / width >= MAX_BUCKETS)
		tc_reject(s->tool,
			  "this record covers over %d buckets; use wider ones, or --max-buckets",
			  MAX_BUCKETS);
	struct tc_interval piece = { whole.start, (int64_t)first_edge };

	add_piece(s, entry, group, piece);
	while (piece.end < whole.end && tc_ok(s->tool)) {
		piece = (struct tc_interval){ piece.end,
					      piece.end + TC_MIN(width, whole.end - piece.end) };
		group = find_next_bucket(finder, group, piece.start);
		add_piece(s, entry, group, piece);
	}
	return true;
}

/* A time that cannot be read is left for the finder to reject. */
static void make_room(struct finder *finder, const struct entry *entry)
{
	struct summary *const s = finder->summary;
	int64_t first = entry->interval.start, last;

	if (is_spread(s, entry))
		last = entry->interval.end - 1;
	else if (tc_to_time(tc_get(entry->record, s->plan.keys[s->plan.time_key].field), &first))
		last = first;
	else
		return;
	if (widen_to_fit(s, first, last)) {
		finder_free(finder);
		finder_init(finder, s);
	}
}

static inline bool has_any(const struct tc_record *record, uint64_t fields)
{
	for (fields &= record->layout->fields; fields; fields &= fields - 1)
		if (tc_has(record, (tc_field)__builtin_ctzll(fields)))
			return true;
	return false;
}

static inline void add_entry(struct feed *feed, const struct entry *entry)
{
	struct summary *const s = feed->finder.summary;
	const bool is_aggregate = entry->kind == TC_AGGREGATE;

	if (s->plan.having && !has_any(entry->record, s->plan.having))
		return;
	if (s->plan.settings->max_buckets)
		make_room(&feed->finder, entry);
	const uint32_t group = find_group(&feed->finder, entry->record, entry->calls);

	if (group == TC_NONE)
		return;
	if (entry->kind == TC_SAMPLE || entry->kind == TC_NODE)
		tc_intern(&feed->units, tc_get(entry->record, s->plan.unit));
	if (entry->has_interval) {
		/* An aggregate's calls lie anywhere after its ts, so only that is sure to be in the
		 * job. */
		extend(&s->job, entry->interval.start,
		       is_aggregate ? entry->interval.start : entry->interval.end);
		if (is_spread(s, entry) && spread(&feed->finder, entry, group))
			return;
	}
	join_group(s, entry, group, entry->interval);
	for (uint32_t i = 0; i < s->plan.column_count; i++)
		add_value(s, entry, group, i, NULL);
}

static bool read_entry(const struct reader *r, const struct tc_record *record, struct entry *entry)
{
	struct tc_tool *const t = r->tool;
	const enum tc_kind kind = tc_kind_of(record);
	const bool has_dur = tc_has(record, TC_DUR), has_ts = tc_has(record, TC_TS);
	int64_t count = 1;

	if (kind == TC_UNKNOWN_KIND && TC_IS(tc_get(record, TC_KIND), "\"partial\""))
		return tc_reject(t, "this is a partial summary; read it with --merge");
	if (tc_has(record, r->count) && (!tc_to_int(tc_get(record, r->count), &count) || count < 0))
		return tc_reject_field(t, record, r->count, "a whole number, 0 or more");
	entry->record = record;
	entry->kind = kind;
	entry->own =
		(struct group){ .count = count,
				.kinds = (uint32_t)has_dur << (kind == TC_PLAIN ? TC_SPAN : kind),
				.untimed = kind == TC_AGGREGATE || (has_dur && !has_ts) };
	entry->calls = kind == TC_AGGREGATE ? count : -1;
	for (uint32_t i = 0; i < r->column_count; i++)
		entry->values[r->columns[i]->field] = read_value(entry, r->columns[i]);
	entry->has_interval = r->needs_intervals && has_dur && has_ts;
	return !entry->has_interval ||
	       tc_need_interval(t, record, &entry->interval.start, &entry->interval.end);
}

static void gather_needs(struct reader *r, const struct summary *summaries, size_t count)
{
	uint64_t known = 0;

	for (const struct summary *s = summaries; s < summaries + count; s++) {
		const struct settings *const settings = s->plan.settings;

		r->needs_intervals |= settings->rates || settings->fractions || settings->spread;
		for (uint32_t i = 0; i < s->plan.column_count; i++) {
			if (!(known & TC_BIT(s->plan.columns[i].field)))
				r->columns[r->column_count++] = &s->plan.columns[i];
			known |= TC_BIT(s->plan.columns[i].field);
		}
	}
}

static void finish_feed(struct feed *feed)
{
	const struct summary *const s = feed->finder.summary;

	if (feed->units.count > 1 && !plan_has_key(&s->plan, s->tool, "unit"))
		tc_warn(s->tool,
			"the values are in different units, which may be added together; add unit to --keys");
	finder_free(&feed->finder);
	tc_intern_free(&feed->units);
}

void read_records(struct tc_tool *t, struct summary *summaries, size_t count)
{
	struct reader r = { .tool = t, .count = tc_want(t, "count") };
	struct feed *const feeds = tc_zeroed(count, sizeof(*feeds));
	struct tc_record record;
	struct entry entry = { 0 };

	gather_needs(&r, summaries, count);
	for (size_t i = 0; i < count; i++)
		finder_init(&feeds[i].finder, &summaries[i]);
	while (tc_next(t, &record) && read_entry(&r, &record, &entry))
		for (size_t i = 0; i < count; i++)
			add_entry(&feeds[i], &entry);
	for (size_t i = 0; i < count; i++)
		finish_feed(&feeds[i]);
	free(feeds);
}
