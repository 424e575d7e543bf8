#include "widen.h"

#include <stdlib.h>

uint32_t widened_group(struct summary *s, struct tc_str key)
{
	const uint32_t position = s->plan.time_key;
	int64_t time;

	if (!tc_to_time(key_part(key, position), &time))
		return summary_group(s, key);
	const tc_wide start = bucket_start(time, s->plan.keys[position].bucket_width);

	if (start <= INT64_MIN)
		tc_reject(s->tool, "a bucket would start more than 292 years before 0");
	move_to_bucket(&s->scratch, key, position, (int64_t)start);
	return summary_group(s, tc_content(&s->scratch));
}

/* Gives the new number of each old group. */
static uint32_t *move_groups(struct summary *s, const struct summary *old)
{
	uint32_t *const moved = tc_zeroed(old->keys.count, sizeof(*moved));

	for (uint32_t group = 0; group < old->keys.count; group++) {
		moved[group] = widened_group(s, tc_interned(&old->keys, group));
		summary_add_group(s, moved[group], old->groups[group]);
		for (uint32_t column = 0; column < s->plan.column_count; column++) {
			const struct moments moments = summary_moments(old, group, column);

			if (moments.any)
				summary_add_moments(s, moved[group], column, &moments);
		}
	}
	return moved;
}

static void regroup(struct summary *s)
{
	struct summary old = *s;

	*s = (struct summary){
		.tool = old.tool, .plan = old.plan, .job = old.job, .extent = old.extent
	};
	uint32_t *const moved = move_groups(s, &old);

	for (size_t i = 0; i < old.histogram.count; i++) {
		struct bucket bucket = old.histogram.buckets[i];

		bucket.group = moved[bucket.group];
		histogram_add(&s->histogram, bucket);
	}
	for (uint32_t i = 0; i < old.distinct_values.count; i++) {
		const struct distinct_value entry = summary_distinct(&old, i);

		summary_add_distinct(s, moved[entry.group], entry.position,
				     tc_interned(&old.distinct_texts, entry.value));
	}
	for (size_t i = 0; i < old.busy.count; i++) {
		struct interval interval = old.busy.intervals[i];

		interval.group = moved[interval.group];
		busy_add(&s->busy, interval);
	}
	free(moved);
	summary_free(&old);
}

bool widen_to_fit(struct summary *s, int64_t earliest, int64_t latest)
{
	int64_t *const width = &s->plan.keys[s->plan.time_key].bucket_width;
	const int64_t before = *width, most = s->plan.settings->max_buckets;

	if (earliest >= s->extent.first && latest <= s->extent.last)
		return false;
	extend(&s->extent, earliest, latest);
	while (s->extent.last - bucket_start(s->extent.first, *width) >= (tc_wide)most * *width) {
		if (*width > INT64_MAX / 2)
			return tc_reject(s->tool, "the times are too far apart for --max-buckets");
		*width *= 2;
	}
	if (*width != before)
		regroup(s);
	return *width != before;
}
