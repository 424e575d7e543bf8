#include "rows.h"
#include "unit.h"

/* Each row's text is its place in the input; keys repeat, so ties are many. */
static void fill(struct rows *rows, uint64_t seed)
{
	static struct tc_tool tool;
	struct tc_buf text = { 0 }, key = { 0 };

	rows->sorter = (struct tc_sorter){ .tool = &tool, .budget = 1 << 20 };
	for (int64_t place = 0; place < 3000; place++) {
		const size_t value = random_below(&seed, 60);

		text.size = key.size = 0;
		tc_put_int(&text, place);
		if (value)
			tc_putf(&key, value < 10 ? "\"text%zu\"" : "%zu.5", value);
		tc_terminated(&key);
		rows_add(rows, tc_content(&text), tc_content(&key));
	}
	rows_finish(rows);
	tc_buf_free(&text);
	tc_buf_free(&key);
}

START_TEST(a_limit_gives_the_start_of_the_full_order)
{
	for (uint64_t seed = 1; seed <= 40; seed++) {
		struct rows all = { .limit = UINT64_MAX, .reverse = seed % 2 };
		struct rows some = { .limit = 1 + seed * seed * seed / 50, .reverse = seed % 2 };

		fill(&all, seed);
		fill(&some, seed);
		ck_assert_uint_eq(some.count, some.limit);
		for (size_t i = 0; i < some.count; i++, rows_pop(&some), rows_pop(&all))
			if (!tc_equal(rows_peek(&some), rows_peek(&all)))
				ck_abort_msg("seed %d, row %zu", (int)seed, i);
		rows_free(&all);
		rows_free(&some);
	}
}
END_TEST

UNIT_MAIN(a_limit_gives_the_start_of_the_full_order)
