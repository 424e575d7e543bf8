#include "scanners.h"
#include "unit.h"

static struct tc_scanner scanner;
static struct tc_buf text;
static struct tc_record record;

static bool scan(const char *json)
{
	text.size = 0;
	tc_put(&text, tc_str_of(json));
	return tc_scan(&scanner, tc_content(&text), &record);
}

static struct tc_str get(const char *name)
{
	return tc_get(&record, tc_scanner_want(&scanner, tc_str_of(name)));
}

START_TEST(fields_are_found_by_path_key_or_escape)
{
	const char *const names[] = { "a", "args.x", "args", "n" };

	for (size_t i = 0; i < TC_COUNT(names); i++)
		tc_scanner_want(&scanner, tc_str_of(names[i]));
	for (int pass = 0; pass < 2; pass++) {
		ck_assert(scan(" {\"a\":1, \"args\": {\"a\":2,\"x\":[{\"x\":3}]},\"n\":null} "));
		ASSERT_TEXT(get("a"), "1");
		ASSERT_TEXT(get("args.x"), "[{\"x\":3}]");
		ASSERT_TEXT(get("args"), "{\"a\":2,\"x\":[{\"x\":3}]}");
		ASSERT_TEXT(get("n"), "");
		ck_assert(scan("{\"a\":1,\"\\u0061\":\"later\",\"args.x\":true}"));
		ASSERT_TEXT(get("a"), "\"later\"");
		ASSERT_TEXT(get("args.x"), "true");
		ASSERT_TEXT(get("args"), "");
	}
}
END_TEST

START_TEST(invalid_text_is_refused_with_its_place)
{
	const char *const bad[] = {
		"",
		"[]",
		"1",
		"{",
		"{}{}",
		"{,}",
		"{\"a\"}",
		"{\"a\":}",
		"{\"a\":1,}",
		"{a:1}",
		"{\"a\":01}",
		"{\"a\":1.}",
		"{\"a\":-}",
		"{\"a\":+1}",
		"{\"a\":1e}",
		"{\"a\":nul}",
		"{\"a\":NaN}",
		"{\"a\":[1,]}",
		"{\"a\":[1}",
		"{\"a\":\"\t\"}",
		"{\"a\":\"\\x\"}",
		"{\"a\":\"\\u12g4\"}",
		"{\"a\":\"\xc0\xaf\"}",
		"{\"a\":\"\xed\xa0\x80\"}",
		"{\"a\":\"\xe2\x82\"}",
		"{\"a\":\"",
	};

	ck_assert(scan("{\"a\":1}") && scan("{\"a\":\"x\"}") && scan("{\"a\":[1]}") && scan("{}"));
	for (size_t i = 0; i < TC_COUNT(bad); i++)
		ck_assert_msg(!scan(bad[i]), "accepted %s", bad[i]);
	ck_assert(!scan("{\"a\":1 \"b\":2}"));
	ck_assert_str_eq(scanner.problem, "expected ',' or '}'");
	ck_assert_uint_eq(scanner.offset, 7);
}
END_TEST

static bool scan_nested(size_t depth)
{
	char json[1024] = "{\"a\":";

	memset(json + 5, '[', depth - 1);
	memset(json + 4 + depth, ']', depth - 1);
	json[3 + 2 * depth] = '}';
	return scan(json);
}

START_TEST(nesting_stops_at_its_limit)
{
	ck_assert(scan_nested(TC_MAX_NESTING));
	ck_assert(!scan_nested(TC_MAX_NESTING + 1));
}
END_TEST

/* Of so many lines, some hash to the stencil's slot, and have every byte within its ranges. */
START_TEST(a_stencil_refuses_stray_quotes)
{
	enum { FIRST = 6, END = 506 };
	struct tc_record scanned;
	size_t taken = 0;

	text.size = 0;
	tc_putf(&text, "{\"a\":\"%0*d\"}\n", END - FIRST, 0);
	for (size_t i = 0; i < 4; i++)
		taken += tc_scan(&scanner, (struct tc_str){ text.at, text.size - 1 }, &scanned) &&
			 tc_scan_line(&scanner, tc_content(&text), &scanned);
	ck_assert_uint_ge(taken, 2);
	taken = 0;
	for (size_t i = FIRST; i < END; i++) {
		for (size_t j = FIRST; j < i; j++) {
			text.at[i] = text.at[j] = '"';
			taken += tc_scan_line(&scanner, tc_content(&text), &scanned);
			text.at[i] = text.at[j] = '0';
		}
	}
	ck_assert_uint_eq(taken, 0);
}
END_TEST

/* Damages the lines at random with those bytes, and counts what the scanners make of them. */
static void compare_on_mutants(const char *const *lines, size_t count, const char *bytes,
			       size_t *verdicts)
{
	struct tc_scanner general = { 0 };
	uint64_t seed = 7;

	tc_scanner_want(&scanner, TC_STR("args.ret"));
	tc_scanner_want(&general, TC_STR("args.ret"));
	for (size_t i = 0; i < 30000; i++) {
		text.size = 0;
		tc_put(&text, tc_str_of(lines[i % count]));
		for (size_t changes = random_below(&seed, 3); changes; changes--)
			text.at[random_below(&seed, text.size)] =
				bytes[random_below(&seed, strlen(bytes) + 1)];
		text.size -= random_below(&seed, 20) ? 0 : random_below(&seed, text.size);
		tc_put_char(&text, '\n');
		verdicts[compare_scanners(&scanner, &general, tc_content(&text))]++;
		if (verdicts[DISAGREE])
			ck_abort_msg("they disagree on %s", tc_terminated(&text));
	}
	tc_scanner_free(&general);
}

#define JSON_BYTES "\"\\{}[]:,.-+0019eE ntx/\t\x7f\xc3"

START_TEST(the_fast_scanners_agree_with_the_general_one)
{
	static const char *const lines[] = {
		"{\"name\":\"pread\",\"ts\":1744611912981173,\"dur\":10.5,\"args\":{\"ret\":-12,\"n\":0,\"file\":\"/a/long/path/that/fills/more/than/a/block\"}}",
		"{\"a key of more than sixteen bytes\": true, \"b\": null, \"args\": {}, \"stack\": [\"a\", 1e5]}",
		"{\"stack\":[\"main\",\"[unknown]\",\"f\"],\"value\":1}",
		"{\"name\":\"caf\xc3\xa9 \\\"q\\\"\",\"ts\":200000000000000000000000000000000000001,\"args\":{\"x\":{\"y\":1E-7}}}",
		"{\"dims\":[[1, 2.5], [], [[null, \"a\"]], true],\"ts\":0.125}",
	};
	size_t verdicts[VERDICTS] = { 0 };

	compare_on_mutants(lines, TC_COUNT(lines), JSON_BYTES, verdicts);
	/* Agreement proves nothing unless each scanner took its share of the lines. */
	for (enum verdict verdict = BOTH_REFUSE; verdict < VERDICTS; verdict++)
		ck_assert_msg(verdicts[verdict] > 1000, "verdict %d: only %zu lines", verdict,
			      verdicts[verdict]);
}
END_TEST

START_TEST(shapes_over_several_lines_agree_and_count_them)
{
	static const char *const objects[] = {
		"{\n  \"ts\": 12.5,\r\n  \"args\": {\n    \"ret\": [\n [1,\n 2], [ ]\n ]\n  }\n}",
		"{\"a\":\n[\"x\"\n,\n-1]}",
	};
	size_t verdicts[VERDICTS] = { 0 };

	scanner.spans_lines = true;
	compare_on_mutants(objects, TC_COUNT(objects), JSON_BYTES "\n\n\r", verdicts);
	ck_assert_uint_gt(verdicts[BY_SHAPE], 1000);
	ck_assert_uint_gt(verdicts[BOTH_REFUSE], 1000);
}
END_TEST

UNIT_MAIN(shapes_over_several_lines_agree_and_count_them, fields_are_found_by_path_key_or_escape,
	  invalid_text_is_refused_with_its_place, nesting_stops_at_its_limit,
	  a_stencil_refuses_stray_quotes, the_fast_scanners_agree_with_the_general_one)
