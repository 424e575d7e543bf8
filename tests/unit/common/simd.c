/* Each vector function against its portable twin, with every byte at every position. */
#include "unit.h"

#define SIZE ((size_t)3 * TC_WIDE_BLOCK)

static bool twins_agree(const char *text, const char *clean, const uint8_t *ranges)
{
	const struct tc_survey a = tc_survey_line(text, SIZE),
			       b = tc_survey_line_portable(text, SIZE);

	return tc_plain_run(text) == tc_plain_run_portable(text) &&
	       tc_digit_run(text) == tc_digit_run_portable(text) &&
	       tc_same_run(text, clean) == tc_same_run_portable(text, clean) && a.size == b.size &&
	       a.marks == b.marks &&
	       tc_differing_words(text, clean, 22) ==
		       tc_differing_words_portable(text, clean, 22) &&
	       a.hash == b.hash &&
	       tc_within_ranges(text, ranges, 3) == tc_within_ranges_portable(text, ranges, 3);
}

START_TEST(twins_agree_on_every_byte)
{
	char clean[SIZE], text[SIZE];
	uint8_t digits[2 * SIZE];

	memset(clean, '5', SIZE);
	for (size_t i = 0; i < sizeof(digits); i++)
		digits[i] = i / TC_WIDE_BLOCK % 2 ? 9 : '0';
	for (size_t position = 0; position < SIZE; position++) {
		for (int byte = 0; byte < 256; byte++) {
			memcpy(text, clean, SIZE);
			text[position] = (char)byte;
			if (!twins_agree(text, clean, digits) ||
			    tc_within_ranges(text, digits, 3) != (byte >= '0' && byte <= '9'))
				ck_abort_msg("byte %d at %zu", byte, position);
		}
	}
}
END_TEST

START_TEST(a_survey_stops_at_the_newline)
{
	const char text[TC_WIDE_BLOCK] = "\"a\\\n\"\"";
	const struct tc_survey survey = tc_survey_line(text, 6);

	ck_assert_uint_eq(survey.size, 3);
	ck_assert_uint_eq(survey.marks, 3);
}
END_TEST

START_TEST(a_word_is_found_wherever_it_is_whole)
{
	const char *const words[] = { "\"rank\"", "d_name", "Events" };
	char text[SIZE + TC_PAD];

	for (size_t start = 0; start < SIZE; start++) {
		const char *const expected = start + TC_WORD <= SIZE ? text + start : NULL;

		memset(text, '"', sizeof(text));
		memcpy(text + start, words[start % 3], TC_WORD);
		ck_assert_ptr_eq(tc_find_any((struct tc_str){ text, SIZE }, words, 3), expected);
		ck_assert_ptr_eq(tc_find_any_portable((struct tc_str){ text, SIZE }, words, 3),
				 expected);
	}
}
END_TEST

START_TEST(a_long_run_stops_where_a_short_one_does)
{
	char text[SIZE + TC_PAD];

	for (size_t i = 0; i < 256 * (size_t)SIZE; i++) {
		memset(text, 'a', sizeof(text));
		text[i / 256] = (char)i;
		if (tc_skip_long_plain(text, text + SIZE - 1) !=
		    tc_skip_plain(text, text + SIZE - 1))
			ck_abort_msg("byte %zu at %zu", i % 256, i / 256);
	}
}
END_TEST

UNIT_MAIN(a_long_run_stops_where_a_short_one_does, a_word_is_found_wherever_it_is_whole,
	  twins_agree_on_every_byte, a_survey_stops_at_the_newline)
