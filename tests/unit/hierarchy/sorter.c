#include "hierarchy/lib/sorter.h"
#include "unit.h"

#define ITEMS 5000

/* It is added without the last `unused` words of its filling, so that sizes vary. */
struct item {
	int64_t key, rank, arrival, unused;
	int64_t filling[40];
};

static struct tc_str bytes_of(const struct item *item)
{
	return (struct tc_str){ (const char *)item, sizeof(*item) - 8 * (size_t)item->unused };
}

static int by_rank(const void *left, const void *right)
{
	const struct item *const a = left, *const b = right;

	return TC_ORDER(a->rank, b->rank);
}

static int by_all(const void *left, const void *right)
{
	const struct item *const a = left, *const b = right;

	return a->key != b->key	  ? TC_ORDER(a->key, b->key) :
	       a->rank != b->rank ? by_rank(a, b) :
				    TC_ORDER(a->arrival, b->arrival);
}

static void expect(struct tc_sorter *sorter, const struct item *items, size_t from, size_t to)
{
	for (size_t i = from; i < to; i++, tc_sorter_pop(sorter))
		if (!tc_sorter_peek(sorter) || sorter->key != items[i].key ||
		    !tc_equal(sorter->item, bytes_of(&items[i])))
			ck_abort_msg("item %zu is wrong with a budget of %zu", i, sorter->budget);
}

static void compare_with_qsort(size_t budget, bool has_order, bool spills)
{
	static const int64_t keys[] = { INT64_MIN, -1, 0, 7, 1 << 20, INT64_MAX };
	struct tc_tool tool = { 0 };
	struct tc_sorter sorter = { .tool = &tool,
				    .budget = budget,
				    .order = has_order ? by_rank : NULL };
	struct item *const items = tc_zeroed(ITEMS, sizeof(*items));
	uint64_t seed = budget;

	for (size_t i = 0; i < ITEMS; i++) {
		items[i].key = keys[random_below(&seed, TC_COUNT(keys))];
		items[i].rank = has_order ? (int64_t)random_below(&seed, 50) : 0;
		items[i].arrival = (int64_t)i;
		items[i].unused = (int64_t)random_below(&seed, TC_COUNT(items->filling));
		tc_sorter_add(&sorter, items[i].key, bytes_of(&items[i]));
	}
	qsort(items, ITEMS, sizeof(*items), by_all);
	tc_sorter_sort(&sorter);
	ck_assert_int_eq(sorter.spill.is_open, spills);
	expect(&sorter, items, 0, ITEMS / 3);
	tc_sorter_mark(&sorter);
	for (int pass = 0; pass < 2; pass++, tc_sorter_rewind(&sorter)) {
		expect(&sorter, items, ITEMS / 3, ITEMS);
		ck_assert_ptr_null(tc_sorter_peek(&sorter));
	}
	tc_sorter_clear(&sorter);
	tc_sorter_sort(&sorter);
	ck_assert_ptr_null(tc_sorter_peek(&sorter));
	tc_sorter_clear(&sorter);
	tc_free(items);
}

START_TEST(items_come_by_key_then_order_then_arrival_at_any_budget_and_after_a_rewind)
{
	for (int has_order = 0; has_order < 2; has_order++) {
		compare_with_qsort(0, has_order, true);
		compare_with_qsort(1 << 20, has_order, true);
		compare_with_qsort(1 << 30, has_order, false);
	}
}
END_TEST

UNIT_MAIN(items_come_by_key_then_order_then_arrival_at_any_budget_and_after_a_rewind)
