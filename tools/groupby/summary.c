#include "summary.h"

#include <stdlib.h>

#define TALLIED_GROUPS 4096

uint32_t summary_group(struct summary *s, struct tc_str key)
{
	const uint32_t group = tc_intern(&s->keys, key);

	TC_GROW(s->groups, s->group_capacity, s->keys.count);
	return group;
}

const struct moments *summary_moments(const struct summary *s, uint32_t group, uint32_t column)
{
	static const struct moments none;

	return column != TC_NONE && group < s->columns[column].capacity ?
		       &s->columns[column].of_group[group] :
		       &none;
}

static bool overflow(struct summary *s)
{
	return tc_reject(s->tool, "a sum is too large to be kept exactly");
}

bool summary_add_group(struct summary *s, uint32_t group, struct group more)
{
	struct group *const to = &s->groups[group];

	to->kinds |= more.kinds;
	to->untimed |= more.untimed;
	return !__builtin_add_overflow(to->count, more.count, &to->count) || overflow(s);
}

bool summary_add_moments(struct summary *s, uint32_t group, uint32_t column,
			 const struct moments *more)
{
	struct column_state *const state = &s->columns[column];

	TC_GROW(state->of_group, state->capacity, group + (size_t)1);
	return moments_merge(&state->of_group[group], more) || overflow(s);
}

void summary_add_distinct(struct summary *s, uint32_t group, uint32_t position, struct tc_str value)
{
	s->scratch.size = 0;
	put_canonical(&s->scratch, value);
	const struct distinct_value entry = {
		group, position, tc_intern(&s->distinct_texts, tc_content(&s->scratch))
	};

	tc_intern(&s->distinct_values, TC_BYTES(entry));
}

struct distinct_value summary_distinct(const struct summary *s, uint32_t number)
{
	struct distinct_value entry;

	memcpy(&entry, tc_interned(&s->distinct_values, number).at, sizeof(entry));
	return entry;
}

/* An earlier summary's size bin is no value, but no mistake either. */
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

/* `calls` is negative unless the record is an aggregate. */
static void add_value(struct summary *s, const struct tc_record *record, uint32_t group,
		      uint32_t column, int64_t calls)
{
	tc_wide value;

	if (!read_value(s, record, &s->plan.columns[column], &value))
		return;
	struct moments one = moments_of(value);

	one.aggregated = calls >= 0 && !s->plan.columns[column].is_statistic;
	one.weight = one.aggregated ? calls : 1;
	summary_add_moments(s, group, column, &one);
	if (s->plan.has_percentiles && s->plan.columns[column].shown)
		histogram_add(&s->histogram, (struct bucket){ value, 1, group, column });
}

static void empty_tally(struct summary *s, uint32_t group, uint32_t column)
{
	struct tally *const tally = &s->tallies[group * s->plan.column_count + column];

	if (tally->count) {
		const struct moments taken = tally_take(tally);

		summary_add_moments(s, group, column, &taken);
	}
}

static void add_values(struct summary *s, const struct tc_record *record, uint32_t group,
		       int64_t calls)
{
	const uint32_t count = s->plan.column_count;
	const bool tallied = group < TALLIED_GROUPS && calls < 0 && !s->plan.has_percentiles;
	uint64_t whole;

	for (uint32_t i = 0; i < count; i++) {
		if (!tc_has(record, s->plan.columns[i].field))
			continue;
		if (!tallied ||
		    !tc_parse_digits(tc_get(record, s->plan.columns[i].field), &whole) ||
		    whole >= TALLY_VALUE_LIMIT)
			add_value(s, record, group, i, calls);
		else if (tally_add(&s->tallies[group * count + i], whole))
			empty_tally(s, group, i);
	}
}

/* For job time and busy time. An aggregate's calls lie anywhere after its ts. */
static void add_interval(struct summary *s, const struct tc_record *record, enum tc_kind kind,
			 uint32_t group)
{
	struct interval interval = { .group = group };

	s->groups[group].untimed |= !tc_has(record, TC_TS);
	if (!tc_has(record, TC_TS) ||
	    !tc_need_interval(s->tool, record, &interval.start, &interval.end))
		return;
	s->first_start = TC_MIN(s->first_start, interval.start);
	s->last_end = TC_MAX(s->last_end, kind == TC_AGGREGATE ? interval.start : interval.end);
	if (s->plan.settings->rates && kind != TC_AGGREGATE && interval.end > interval.start)
		busy_add(&s->busy, interval);
}

static void add_record(struct summary *s, const struct tc_record *record)
{
	const struct plan *const plan = &s->plan;
	const enum tc_kind kind = tc_kind_of(record);
	const bool has_dur = tc_has(record, TC_DUR);
	struct group own = { .count = 1,
			     .untimed = kind == TC_AGGREGATE,
			     .kinds = (uint32_t)has_dur << (kind == TC_PLAIN ? TC_SPAN : kind) };

	if (kind == TC_UNKNOWN_KIND && TC_IS(tc_get(record, TC_KIND), "\"partial\""))
		tc_reject(s->tool, "this is a partial summary; read it with --merge");
	if (tc_has(record, plan->count) &&
	    (!tc_to_int(tc_get(record, plan->count), &own.count) || own.count < 0))
		tc_reject_field(s->tool, record, plan->count, "a whole number, 0 or more");
	s->scratch.size = 0;
	if (!tc_ok(s->tool) || !put_key(&s->scratch, s->tool, plan, record))
		return;
	const uint32_t group = summary_group(s, tc_content(&s->scratch));

	if (kind == TC_SAMPLE || kind == TC_NODE)
		tc_intern(&s->units, tc_get(record, plan->unit));
	summary_add_group(s, group, own);
	add_values(s, record, group, kind == TC_AGGREGATE ? own.count : -1);
	if (has_dur && (plan->settings->rates || plan->settings->fractions))
		add_interval(s, record, kind, group);
	for (uint32_t i = 0; i < plan->distinct_count; i++)
		if (tc_has(record, plan->distinct[i]))
			summary_add_distinct(s, group, i, tc_get(record, plan->distinct[i]));
}

void summary_read_records(struct summary *s)
{
	struct tc_record record;

	s->tallies = tc_zeroed((size_t)TALLIED_GROUPS * s->plan.column_count, sizeof(*s->tallies));
	while (tc_next(s->tool, &record))
		add_record(s, &record);
	for (uint32_t group = 0; group < TC_MIN(s->keys.count, TALLIED_GROUPS); group++)
		for (uint32_t column = 0; column < s->plan.column_count; column++)
			empty_tally(s, group, column);
	free(s->tallies);
	if (s->units.count > 1 && !plan_has_key(&s->plan, s->tool, "unit"))
		tc_warn(s->tool,
			"the values are in different units, which may be added together; add unit to --keys");
}

void summary_free(struct summary *s)
{
	for (uint32_t i = 0; i < s->plan.column_count; i++)
		free(s->columns[i].of_group);
	tc_intern_free(&s->keys);
	tc_intern_free(&s->units);
	free(s->groups);
	histogram_free(&s->histogram);
	free(s->busy.intervals);
	tc_intern_free(&s->distinct_texts);
	tc_intern_free(&s->distinct_values);
	tc_buf_free(&s->scratch);
}
