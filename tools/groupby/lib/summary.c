#include "summary.h"

bool tc_summary_init(struct tc_summary *s, struct tc_tool *t, const struct tc_settings *settings,
		     size_t memory)
{
	s->memory = memory;
	s->tool = t;
	s->job = s->extent = (struct tc_extent){ INT64_MAX, INT64_MIN };
	tc_plan_make(&s->plan, t, settings);
	tc_summary_restart(s);
	return tc_ok(t);
}

void tc_summary_restart(struct tc_summary *s)
{
	*s = (struct tc_summary){ .tool = s->tool,
				  .plan = s->plan,
				  .job = s->job,
				  .extent = s->extent,
				  .memory = s->memory,
				  .busy = tc_busy_within(s->tool, s->memory),
				  .sums.tool = s->tool };
	s->sums.plain_columns = s->plan.only_sums ? s->plan.column_count : 0;
	for (uint32_t i = 0; i < s->plan.column_count; i++)
		s->sums.columns[i].grain = s->plan.columns[i].is_time ? TC_NANOSECOND : TC_ONE;
}

struct tc_str tc_summary_measure(const struct tc_summary *s, uint32_t group)
{
	return group < s->measure_capacity && s->measure_of[group] ?
		       tc_interned(&s->measures, s->measure_of[group] - 1) :
		       TC_STR("");
}

void tc_summary_set_measure(struct tc_summary *s, uint32_t group, struct tc_str measure)
{
	const struct tc_str earlier = tc_summary_measure(s, group);

	TC_GROW(s->measure_of, s->measure_capacity, group + (size_t)1);
	if (!earlier.size)
		s->measure_of[group] = tc_intern(&s->measures, measure) + 1;
	else if (!tc_equal(earlier, measure))
		tc_reject(
			s->tool,
			"a weight in %.*s cannot be added to one in %.*s; add event and unit to --keys",
			TC_SHOW(measure), TC_SHOW(earlier));
}

void tc_summary_add_distinct(struct tc_summary *s, uint32_t group, uint32_t position,
			     struct tc_str value)
{
	s->scratch.size = 0;
	tc_put_canonical(&s->scratch, value);
	const struct tc_distinct_value entry = {
		group, position, tc_intern(&s->distinct_texts, tc_content(&s->scratch))
	};

	tc_intern(&s->distinct_values, TC_BYTES(entry));
}

struct tc_distinct_value tc_summary_distinct(const struct tc_summary *s, uint32_t number)
{
	struct tc_distinct_value entry;

	memcpy(&entry, tc_interned(&s->distinct_values, number).at, sizeof(entry));
	return entry;
}

void tc_summary_free(struct tc_summary *s)
{
	tc_sums_free(&s->sums);
	tc_intern_free(&s->measures);
	tc_free(s->measure_of);
	tc_free(s->next_buckets);
	tc_histogram_free(&s->histogram);
	tc_busy_free(&s->busy);
	tc_intern_free(&s->distinct_texts);
	tc_intern_free(&s->distinct_values);
	tc_buf_free(&s->scratch);
}
