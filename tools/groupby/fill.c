#include "fill.h"

#define MAX_ROWS 10000000

bool fill_buckets(struct tc_summary *s)
{
	struct tc_intern series = { 0 };
	int64_t first = INT64_MAX, last = INT64_MIN, start;
	const uint32_t position = s->plan.time_key;

	for (uint32_t group = 0; group < s->sums.keys.count; group++) {
		if (!tc_to_time(tc_key_value(tc_interned(&s->sums.keys, group), position), &start))
			continue;
		first = TC_MIN(first, start);
		last = TC_MAX(last, start);
		tc_move_to_bucket(&s->scratch, tc_interned(&s->sums.keys, group), position, 0);
		tc_intern(&series, tc_content(&s->scratch));
	}
	const int64_t width = s->plan.keys[position].bucket_width;
	const tc_wide buckets = ((tc_wide)last - first) / width + 1;

	if (buckets * series.count > MAX_ROWS)
		tc_fail(s->tool,
			"--fill would make %.0f rows, past the limit of %d; use wider buckets",
			(double)(buckets * series.count), MAX_ROWS);
	for (uint32_t i = 0; i < series.count && tc_ok(s->tool); i++) {
		for (tc_wide bucket = first; bucket <= last; bucket += width) {
			tc_move_to_bucket(&s->scratch, tc_interned(&series, i), position,
					  (int64_t)bucket);
			tc_sums_group(&s->sums, tc_content(&s->scratch));
		}
	}
	tc_intern_free(&series);
	return tc_ok(s->tool);
}
