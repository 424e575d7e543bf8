#include "table/lib/quantity.h"
#include "unit.h"

#include <inttypes.h>

static int64_t scaled(const char *text, int32_t scale)
{
	int64_t number;

	return tc_parse_scaled(tc_str_of(text), scale, &number) ? number : INT64_MIN;
}

START_TEST(decimals_are_exact_and_round_half_away)
{
	ck_assert_int_eq(scaled("1780000000000100.123", 3), 1780000000000100123);
	ck_assert_int_eq(scaled("1.4998e-05", 9), 14998);
	ck_assert_int_eq(scaled("0.0005", 3), 1);
	ck_assert_int_eq(scaled("-0.0005", 3), -1);
	ck_assert_int_eq(scaled("0.00049", 3), 0);
	ck_assert_int_eq(scaled("5e-4", 3), 1);
	ck_assert_int_eq(scaled("5e-5", 3), 0);
	ck_assert_int_eq(scaled("2E+3", 0), 2000);
	ck_assert_int_eq(scaled("0e999999999999", 3), 0);
	ck_assert_int_eq(scaled("9223372036854775807", 0), INT64_MAX);
}
END_TEST

START_TEST(what_is_no_number_or_too_large_is_refused)
{
	const char *const bad[] = { "",	   "-",	   "1.", ".5", "1e",   "1e+",
				    "1,5", "0x10", " 1", "1 ", "1e40", "9223372036854775808" };

	for (size_t i = 0; i < TC_COUNT(bad); i++)
		ck_assert_msg(scaled(bad[i], 0) == INT64_MIN, "accepted '%s'", bad[i]);
}
END_TEST

START_TEST(durations_and_sizes_have_units)
{
	int64_t n;

	ck_assert(tc_parse_duration(TC_STR("250ns"), &n) && n == 250);
	ck_assert(tc_parse_duration(TC_STR("1.5ms"), &n) && n == 1500000);
	ck_assert(tc_parse_duration(TC_STR("2m"), &n) && n == 120000000000);
	ck_assert(!tc_parse_duration(TC_STR("10"), &n));
	ck_assert(!tc_parse_duration(TC_STR("-1s"), &n));
	ck_assert(!tc_parse_duration(TC_STR("1e20s"), &n));
	ck_assert(tc_parse_size(TC_STR("64M"), &n) && n == 64 << 20);
	ck_assert(tc_parse_size(TC_STR("1.5KiB"), &n) && n == 1536);
	ck_assert(tc_parse_size(TC_STR("4096"), &n) && n == 4096);
	ck_assert(!tc_parse_size(TC_STR("M"), &n));
}
END_TEST

START_TEST(numbers_of_every_length_print_as_printf_and_read_back)
{
	struct tc_buf buf = { 0 };
	uint64_t seed = 1;
	char expected[32];
	int64_t back;

	for (int i = 0; i < 20000; i++) {
		const int64_t number = (int64_t)random_next(&seed) >> i % 64;

		snprintf(expected, sizeof(expected), "%" PRId64, number);
		buf.size = 0;
		tc_put_int(&buf, number);
		ASSERT_TEXT(tc_content(&buf), expected);
		ck_assert(tc_to_int(tc_content(&buf), &back) && back == number);
		buf.size = 0;
		tc_put_time(&buf, number);
		ck_assert(tc_to_time(tc_content(&buf), &back) && back == number);
	}
	tc_buf_free(&buf);
}
END_TEST

START_TEST(fractions_lose_trailing_zeros_and_people_get_units)
{
	struct tc_buf buf = { 0 };

	tc_put_time(&buf, -9050);
	TC_PUT(&buf, " ");
	tc_put_wide(&buf, (tc_wide)INT64_MAX * 100000 + 20, 3);
	TC_PUT(&buf, " ");
	tc_put_human_time(&buf, 999600);
	TC_PUT(&buf, " ");
	tc_put_human_size(&buf, 512);
	ASSERT_TEXT(tc_content(&buf), "-9.05 922337203685477580700.02 1.00 ms 512 B");
	tc_buf_free(&buf);
}
END_TEST

UNIT_MAIN(decimals_are_exact_and_round_half_away, what_is_no_number_or_too_large_is_refused,
	  durations_and_sizes_have_units, numbers_of_every_length_print_as_printf_and_read_back,
	  fractions_lose_trailing_zeros_and_people_get_units)
