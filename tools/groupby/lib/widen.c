#include "widen.h"

#define FEWEST_BUCKETS 10

uint32_t tc_widened_group(struct tc_summary *s, struct tc_str key)
{
	const uint32_t position = s->plan.time_key;
	int64_t time;

	if (!tc_to_time(tc_key_value(key, position), &time))
		return tc_sums_group(&s->sums, key);
	const tc_wide start = tc_bucket_start(time, s->plan.keys[position].bucket_width);

	if (start <= INT64_MIN)
		tc_reject(s->tool, "a bucket would start more than 292 years before 0");
	tc_move_to_bucket(&s->scratch, key, position, (int64_t)start);
	return tc_sums_group(&s->sums, tc_content(&s->scratch));
}

/* Gives the new number of each old group. */
static uint32_t *move_groups(struct tc_summary *s, const struct tc_summary *old)
{
	uint32_t *const moved = tc_zeroed(old->sums.keys.count, sizeof(*moved));

	for (uint32_t group = 0; group < old->sums.keys.count; group++) {
		moved[group] = tc_widened_group(s, tc_interned(&old->sums.keys, group));
		if (tc_summary_measure(old, group).size)
			tc_summary_set_measure(s, moved[group], tc_summary_measure(old, group));
		tc_sums_add_group(&s->sums, moved[group], old->sums.groups[group]);
		for (uint32_t column = 0; column < s->plan.column_count; column++) {
			const struct tc_moments moments =
				tc_sums_moments(&old->sums, group, column);

			if (moments.any)
				tc_sums_add_moments(&s->sums, moved[group], column, &moments);
		}
	}
	return moved;
}

static void regroup(struct tc_summary *s)
{
	struct tc_summary old = *s;

	tc_summary_restart(s);
	uint32_t *const moved = move_groups(s, &old);

	for (size_t i = 0; i < old.histogram.count; i++) {
		const struct tc_bucket *const bucket = &old.histogram.buckets[i];

		tc_histogram_add(&s->histogram, moved[bucket->group], bucket->column, bucket->least,
				 bucket->count);
	}
	for (uint32_t i = 0; i < old.distinct_values.count; i++) {
		const struct tc_distinct_value entry = tc_summary_distinct(&old, i);

		tc_summary_add_distinct(s, moved[entry.group], entry.position,
					tc_interned(&old.distinct_texts, entry.value));
	}
	tc_busy_unite(&old.busy);
	for (struct tc_piece interval; tc_busy_take(&old.busy, &interval);)
		tc_busy_add(&s->busy, moved[interval.group], interval.start, interval.end);
	tc_free(moved);
	tc_summary_free(&old);
}

bool tc_widen_to_fit(struct tc_summary *s, int64_t earliest, int64_t latest)
{
	int64_t *const width = &s->plan.keys[s->plan.time_key].bucket_width;
	const int64_t before = *width, most = s->plan.settings->max_buckets;

	if (earliest >= s->extent.first && latest <= s->extent.last)
		return false;
	tc_extend(&s->extent, earliest, latest);
	while (*width < s->plan.asked_width && (tc_wide)s->extent.last - s->extent.first + 1 >=
						       (tc_wide)*width * 10 * FEWEST_BUCKETS)
		*width *= 10;
	while (s->extent.last - tc_bucket_start(s->extent.first, *width) >=
	       (tc_wide)most * *width) {
		if (*width > INT64_MAX / 2)
			return tc_reject(s->tool, "the times are too far apart for --max-buckets");
		*width *= 2;
	}
	if (*width != before)
		regroup(s);
	return *width != before;
}
