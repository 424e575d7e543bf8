#include "where/lib/decimal.h"
#include "unit.h"

/* Thousandths, spelt with a random exponent and with spare zeros. */
static struct decimal spell(struct tc_buf *text, int64_t thousandths, uint64_t *seed)
{
	const int32_t shift = (int32_t)random_below(seed, 7);
	struct decimal number;

	text->size = 0;
	tc_put_wide(text, thousandths, shift);
	if (random_below(seed, 2))
		tc_put(text, memchr(text->at, '.', text->size) ? TC_STR("00") : TC_STR(".0"));
	if (shift != 3)
		tc_putf(text, random_below(seed, 2) ? "e%d" : "E%+03d", shift - 3);
	if (!read_decimal(tc_content(text), &number))
		ck_abort_msg("%s was not read", tc_terminated(text));
	return number;
}

START_TEST(any_spellings_compare_as_their_values)
{
	struct tc_buf left = { 0 }, right = { 0 };
	uint64_t seed = 1;

	for (size_t round = 0; round < 100000; round++) {
		const int64_t x = (int64_t)random_next(&seed) >> (1 + random_below(&seed, 63));
		const int64_t y = round % 2 ?
					  x + (int64_t)random_below(&seed, 3) - 1 :
					  (int64_t)random_next(&seed) >> random_below(&seed, 64);
		const struct decimal a = spell(&left, x, &seed), b = spell(&right, y, &seed);
		const int order = compare_decimals(&a, &b);

		if (TC_ORDER(order, 0) != TC_ORDER(x, y))
			ck_abort_msg("%s against %s", tc_terminated(&left), tc_terminated(&right));
	}
	tc_buf_free(&left);
	tc_buf_free(&right);
}
END_TEST

START_TEST(other_text_is_no_number)
{
	const char *const texts[] = {
		"", "-", "1.", ".5", "1e", "1e+", "1e1.5", "0x1", "1 ", "+1"
	};
	struct decimal number;

	for (size_t i = 0; i < TC_COUNT(texts); i++)
		ck_assert_msg(!read_decimal(tc_str_of(texts[i]), &number), "read %s", texts[i]);
}
END_TEST

UNIT_MAIN(any_spellings_compare_as_their_values, other_text_is_no_number)
