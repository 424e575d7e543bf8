#include "diagnose/lib/rows.h"
#include "unit.h"

#define KEYS 5000

START_TEST(an_index_sums_what_plain_arrays_do)
{
	static double times[KEYS][2];
	struct tc_index index = { 0 };
	uint64_t seed = 7;

	for (size_t i = 0; i < 4 * KEYS; i++) {
		const size_t name = random_below(&seed, KEYS), side = random_below(&seed, 2);
		const double time = (double)random_below(&seed, 100);

		times[name][side] += time;
		tc_file(&index, tc_phrase("n%zu", name), side ? &index : NULL,
			tc_copy((struct tc_row){ .count = 1, .time = time }));
	}
	for (size_t name = 0; name < KEYS; name++) {
		ck_assert(tc_find(&index, tc_phrase("n%zu", name), NULL)->time == times[name][0]);
		ck_assert(tc_find(&index, tc_phrase("n%zu", name), &index)->time == times[name][1]);
	}
	ck_assert(tc_sum(index.sums).count == 4 * KEYS);
	tc_free_lasting();
}
END_TEST

START_TEST(ranking_leaves_the_list_alone_and_breaks_ties_by_name)
{
	struct tc_rows rows = { 0 };

	ck_assert(tc_quantile(rows, 0.5) == 0 && !tc_longest(rows)->name);
	tc_add_copy(&rows, (struct tc_row){ "d", .time = 1 });
	tc_add_copy(&rows, (struct tc_row){ "c", .time = 4 });
	tc_add_copy(&rows, (struct tc_row){ "b", .time = 4 });
	tc_add_copy(&rows, (struct tc_row){ "a", .time = 2 });
	ck_assert_str_eq(tc_join(tc_names_of(tc_ranked(rows)), " "), "b c a d");
	ck_assert_str_eq(tc_join(tc_names_of(tc_first(rows, 3)), " "), "d c b");
	ck_assert(tc_quantile(rows, 0) == 1 && tc_quantile(rows, 0.5) == 3);
	tc_free_lasting();
}
END_TEST

UNIT_MAIN(an_index_sums_what_plain_arrays_do, ranking_leaves_the_list_alone_and_breaks_ties_by_name)
