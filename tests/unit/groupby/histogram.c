#include "groupby/lib/histogram.h"
#include "unit.h"

#define COUNT 3000

static int ascending(const void *a, const void *b)
{
	return TC_ORDER(*(const tc_wide *)a, *(const tc_wide *)b);
}

START_TEST(every_rank_is_within_one_percent)
{
	struct tc_histogram histogram = { 0 };
	tc_wide values[COUNT];
	uint64_t seed = 3;

	for (size_t i = 0; i < COUNT; i++) {
		values[i] = (tc_wide)((int64_t)random_next(&seed) >> random_below(&seed, 64)) *
			    (i % 2 ? TC_ONE : 1);
		tc_histogram_add(&histogram, 1, 0, values[i], 1);
		tc_histogram_add(&histogram, i % 2 * 2, 0, 5, 1);
	}
	qsort(values, COUNT, sizeof(*values), ascending);
	tc_histogram_sort(&histogram);
	for (int64_t rank = 1; rank <= COUNT; rank++)
		ck_assert(tc_magnitude(tc_histogram_value(&histogram, 1, 0, rank) -
				       values[rank - 1]) *
				  100 <=
			  tc_magnitude(values[rank - 1]));
	tc_histogram_free(&histogram);
}
END_TEST

UNIT_MAIN(every_rank_is_within_one_percent)
