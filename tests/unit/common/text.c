#include "unit.h"

static struct tc_buf out;

START_TEST(any_bytes_make_a_json_string)
{
	tc_put_string(&out, TC_STR("a\"\\/\n\0\x1b\xc3\xa9\xff\xe2\x82"));
	ASSERT_TEXT(
		tc_content(&out),
		"\"a\\\"\\\\/\\n\\u0000\\u001b\xc3\xa9" TC_REPLACEMENT TC_REPLACEMENT TC_REPLACEMENT
		"\"");
}
END_TEST

START_TEST(escapes_are_undone)
{
	tc_put_unescaped(&out, TC_STR("\\t\\/\\u00e9\\ud83d\\ude00\\ud83dx"));
	ASSERT_TEXT(tc_content(&out), "\t/\xc3\xa9\xf0\x9f\x98\x80" TC_REPLACEMENT "x");
}
END_TEST

START_TEST(a_terminal_gets_no_controls)
{
	tc_put_printable(&out, TC_STR("\x1b[2J\n\xc2\x9b\xc3\xa9\xff\""));
	ASSERT_TEXT(tc_content(&out), "\\x1b[2J\\n\\u009b\xc3\xa9\\xff\"");
}
END_TEST

START_TEST(interned_keys_keep_their_numbers_as_the_table_grows)
{
	struct tc_intern table = { 0 };

	ck_assert_uint_eq(tc_intern_find(&table, TC_STR("")), TC_NONE);
	for (uint32_t i = 0; i < 4000; i++) {
		out.size = 0;
		tc_putf(&out, "%*u", (int)(i % 20), i % 2000);
		ck_assert_uint_eq(tc_intern(&table, tc_content(&out)), i % 2000);
	}
	ASSERT_TEXT(tc_interned(&table, 1003), "1003");
	tc_intern_free(&table);
}
END_TEST

UNIT_MAIN(any_bytes_make_a_json_string, escapes_are_undone, a_terminal_gets_no_controls,
	  interned_keys_keep_their_numbers_as_the_table_grows)
