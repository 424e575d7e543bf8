#include "table/lib/quantity.h"
#include "unit.h"

START_TEST(a_name_tells_what_a_field_holds)
{
	static const struct {
		const char *field;
		enum tc_quantity holds;
		bool is_own_time;
	} cases[] = {
		{ "dur", TC_HOLDS_TIME, true },
		{ "wall_time", TC_HOLDS_TIME, true },
		{ "cost_sum", TC_HOLDS_TIME, true },
		{ "self_time_sum_p99.9", TC_HOLDS_TIME, true },
		{ "window.dur", TC_HOLDS_TIME, true },
		{ "ts_min", TC_HOLDS_INSTANT, true },
		{ "ts_std", TC_HOLDS_TIME, true },
		{ "gpu_time_max", TC_HOLDS_TIME, false },
		{ "args.gpu_time", TC_HOLDS_UNKNOWN, false },
		{ "x_timeout", TC_HOLDS_UNKNOWN, false },
		{ "dur_label", TC_HOLDS_UNKNOWN, false },
		{ "du", TC_HOLDS_UNKNOWN, false },
		{ "", TC_HOLDS_UNKNOWN, false },
		{ "dur_distinct_sum", TC_HOLDS_COUNT, false },
		{ "self_time_frac_parent", TC_HOLDS_FRACTION, false },
		{ "share", TC_HOLDS_FRACTION, false },
		{ "size_mean", TC_HOLDS_BYTES, false },
		{ "total_old", TC_HOLDS_UNIT, false },
	};

	for (size_t i = 0; i < TC_COUNT(cases); i++) {
		const struct tc_str field = tc_str_of(cases[i].field);

		ck_assert_msg(tc_quantity_of(field) == cases[i].holds, "%s", cases[i].field);
		ck_assert_msg(tc_is_own_time(field) == cases[i].is_own_time, "%s", cases[i].field);
	}
}
END_TEST

START_TEST(values_are_printed_in_their_units)
{
	static const struct {
		const char *field, *unit, *metric;
		double number;
		const char *text;
	} cases[] = {
		{ "cost", "", "", 1250, "1.25 ms" },
		{ "share", "", "", 0.125, "12.5%" },
		{ "share", "", "", 0.0001, "<0.1%" },
		{ "bandwidth", "", "", 348160, "340 KiB/s" },
		{ "count", "", "", 1234567, "1,234,567" },
		{ "ops", "", "", 2.5, "2.50/s" },
		{ "self", "ns", "", 1250, "1.25 us" },
		{ "self", "bytes", "", 512, "512 B" },
		{ "self", "samples", "", 1250, "1,250" },
		{ "delta", "", "dur_sum", -2e6, "-2.00 s" },
		{ "delta", "ms", "total", 2, "2.00 ms" },
	};
	struct tc_buf buf = { 0 };

	for (size_t i = 0; i < TC_COUNT(cases); i++) {
		buf.size = 0;
		tc_put_measured(&buf, cases[i].number,
				tc_measure_of(tc_quantity_of(tc_str_of(cases[i].field)),
					      tc_str_of(cases[i].unit),
					      tc_str_of(cases[i].metric)));
		ck_assert_str_eq(tc_terminated(&buf), cases[i].text);
	}
	tc_buf_free(&buf);
}
END_TEST

UNIT_MAIN(a_name_tells_what_a_field_holds, values_are_printed_in_their_units)
