#include "records.h"

#include "interval.h"

#include <stdlib.h>

/* The first groups, which are nearly always all, add up their values in tallies. */
#define TALLIED_GROUPS 4096
#define MAX_BUCKETS_COVERED 1000000

struct reader {
	struct summary *summary;
	struct key_maker maker;
	struct tc_buf piece_key;
	struct tally *tallies; /* by group, then column */
	struct tc_intern units;
};

/* A record as it is being added. */
struct entry {
	const struct tc_record *record;
	enum tc_kind kind;
	struct group own;
	int64_t calls; /* negative unless it is an aggregate */
	struct tc_interval interval;
	bool has_interval; /* it has one, and the options need it */
};

/* False if there is no value to add. The name of an earlier summary's bin is none, but no error. */
static bool read_value(struct summary *s, const struct tc_record *record,
		       const struct column *column, tc_wide *value)
{
	const struct tc_str text = tc_get(record, column->field);
	const int64_t step = column->is_time ? NANOSECOND : 1;

	if (!tc_parse_wide(tc_unquoted(text), column->is_time ? 3 : DECIMALS, value) ||
	    magnitude(*value) >= (tc_uwide)(VALUE_LIMIT / step))
		return bin_named(text) == BINS &&
		       tc_reject_field(s->tool, record, column->field, "a number below 2e19");
	*value *= step;
	return true;
}

static void add_value(struct summary *s, uint32_t group, uint32_t column, tc_wide value,
		      int64_t calls)
{
	struct moments one = moments_of(value);

	one.aggregated = calls >= 0 && !s->plan.columns[column].is_statistic;
	one.weight = one.aggregated ? calls : 1;
	summary_add_moments(s, group, column, &one);
	if (s->plan.has_percentiles && s->plan.columns[column].shown)
		histogram_add(&s->histogram, (struct bucket){ value, 1, group, column });
}

static void empty_tally(struct reader *r, uint32_t group, uint32_t column)
{
	struct tally *const tally = &r->tallies[group * r->summary->plan.column_count + column];

	if (tally->count) {
		const struct moments taken = tally_take(tally);

		summary_add_moments(r->summary, group, column, &taken);
	}
}

static void add_values(struct reader *r, const struct entry *entry, uint32_t group)
{
	struct summary *const s = r->summary;
	const uint32_t count = s->plan.column_count;
	const bool tallied = group < TALLIED_GROUPS && entry->calls < 0 && !s->plan.has_percentiles;
	uint64_t whole;
	tc_wide value;

	for (uint32_t i = 0; i < count; i++) {
		const struct tc_str text = tc_get(entry->record, s->plan.columns[i].field);

		if (!text.size)
			continue;
		if (tallied && tc_parse_digits(text, &whole) && whole < TALLY_VALUE_LIMIT) {
			if (tally_add(&r->tallies[group * count + i], whole))
				empty_tally(r, group, i);
		} else if (read_value(s, entry->record, &s->plan.columns[i], &value)) {
			add_value(s, group, i, value, entry->calls);
		}
	}
}

/* The values that are not spread stay with the first piece. */
static void add_shares(struct summary *s, const struct entry *entry, uint32_t group,
		       struct tc_interval piece)
{
	for (uint32_t i = 0; i < s->plan.column_count; i++) {
		const struct column *const column = &s->plan.columns[i];
		tc_wide value;

		if (!tc_has(entry->record, column->field) ||
		    !read_value(s, entry->record, column, &value))
			continue;
		if (column->is_spread)
			value = tc_share(value, column->is_time ? NANOSECOND : ONE, entry->interval,
					 piece);
		if (column->is_spread || piece.start == entry->interval.start)
			add_value(s, group, i, value, entry->calls);
	}
}

/* Adds all but the values of a record, or of the `piece` of it that lies in one bucket. */
static inline uint32_t join_group(struct summary *s, const struct entry *entry, struct tc_str key,
				  struct tc_interval piece)
{
	const struct plan *const plan = &s->plan;
	const uint32_t group = summary_group(s, key);

	summary_add_group(s, group, entry->own);
	if (plan->settings->rates && entry->has_interval && entry->kind != TC_AGGREGATE)
		busy_add(&s->busy, (struct interval){ piece.start, piece.end, group });
	for (uint32_t i = 0; i < plan->distinct_count; i++)
		if (tc_has(entry->record, plan->distinct[i]))
			summary_add_distinct(s, group, i, tc_get(entry->record, plan->distinct[i]));
	return group;
}

/* False, with nothing done, if the record lies within one bucket. */
static bool spread(struct reader *r, struct entry *entry)
{
	struct summary *const s = r->summary;
	const struct tc_interval whole = entry->interval;
	const int64_t width = s->plan.keys[s->plan.time_key].bucket_width;
	tc_wide bucket = bucket_start(whole.start, width);

	if (whole.end <= bucket + width)
		return false;
	if (tc_length(whole) / width >= MAX_BUCKETS_COVERED)
		tc_reject(s->tool, "this record covers over %d buckets; use wider ones",
			  MAX_BUCKETS_COVERED);
	for (; bucket < whole.end && tc_ok(s->tool); bucket += width) {
		const struct tc_interval piece = { (int64_t)TC_MAX(bucket, whole.start),
						   (int64_t)TC_MIN(bucket + width, whole.end) };

		move_to_bucket(&r->piece_key, tc_content(&r->maker.key), s->plan.time_key,
			       (int64_t)bucket);
		add_shares(s, entry, join_group(s, entry, tc_content(&r->piece_key), piece), piece);
		entry->own.count = 0;
	}
	return true;
}

/* An aggregate's calls lie anywhere after its ts, so only that counts towards the job's time. */
static void read_interval(struct summary *s, struct entry *entry)
{
	struct tc_interval *const interval = &entry->interval;

	entry->own.untimed |= !tc_has(entry->record, TC_TS);
	entry->has_interval =
		tc_has(entry->record, TC_TS) &&
		tc_need_interval(s->tool, entry->record, &interval->start, &interval->end);
	if (!entry->has_interval)
		return;
	s->first_start = TC_MIN(s->first_start, interval->start);
	s->last_end =
		TC_MAX(s->last_end, entry->kind == TC_AGGREGATE ? interval->start : interval->end);
}

static bool read_entry(struct summary *s, const struct tc_record *record, struct entry *entry)
{
	const struct plan *const plan = &s->plan;
	const struct settings *const settings = plan->settings;
	const enum tc_kind kind = tc_kind_of(record);
	const bool has_dur = tc_has(record, TC_DUR);
	int64_t count = 1;

	if (kind == TC_UNKNOWN_KIND && TC_IS(tc_get(record, TC_KIND), "\"partial\""))
		tc_reject(s->tool, "this is a partial summary; read it with --merge");
	if (tc_has(record, plan->count) &&
	    (!tc_to_int(tc_get(record, plan->count), &count) || count < 0))
		tc_reject_field(s->tool, record, plan->count, "a whole number, 0 or more");
	*entry = (struct entry){
		.record = record,
		.kind = kind,
		.own = { .count = count,
			 .kinds = (uint32_t)has_dur << (kind == TC_PLAIN ? TC_SPAN : kind),
			 .untimed = kind == TC_AGGREGATE },
		.calls = kind == TC_AGGREGATE ? count : -1,
	};
	if (has_dur && (settings->rates || settings->fractions || settings->spread))
		read_interval(s, entry);
	return tc_ok(s->tool);
}

static void add_record(struct reader *r, const struct tc_record *record)
{
	struct summary *const s = r->summary;
	struct entry entry;

	if (!read_entry(s, record, &entry) ||
	    !make_key(&r->maker, s->tool, &s->plan, record, entry.calls))
		return;
	if (entry.kind == TC_SAMPLE || entry.kind == TC_NODE)
		tc_intern(&r->units, tc_get(record, s->plan.unit));
	if (s->plan.settings->spread && entry.has_interval && entry.kind != TC_AGGREGATE &&
	    spread(r, &entry))
		return;
	add_values(r, &entry, join_group(s, &entry, tc_content(&r->maker.key), entry.interval));
}

void read_records(struct summary *s)
{
	struct reader r = { .summary = s };
	struct tc_record record;

	r.tallies = tc_zeroed((size_t)TALLIED_GROUPS * s->plan.column_count, sizeof(*r.tallies));
	while (tc_next(s->tool, &record))
		add_record(&r, &record);
	for (uint32_t group = 0; group < TC_MIN(s->keys.count, TALLIED_GROUPS); group++)
		for (uint32_t column = 0; column < s->plan.column_count; column++)
			empty_tally(&r, group, column);
	if (r.units.count > 1 && !plan_has_key(&s->plan, s->tool, "unit"))
		tc_warn(s->tool,
			"the values are in different units, which may be added together; add unit to --keys");
	free(r.tallies);
	key_maker_free(&r.maker);
	tc_buf_free(&r.piece_key);
	tc_intern_free(&r.units);
}
