/* Reading records. emit.c writes them. */
#include "tc.h"

tc_field tc_want(struct tc_tool *t, const char *name)
{
	const tc_field field = tc_scanner_want(&t->scanner, tc_str_of(name));

	if (!field)
		tc_misuse(t, "too many fields: one run can use %d", TC_MAX_FIELDS - 1);
	return field;
}

struct tc_str tc_field_name(const struct tc_tool *t, tc_field field)
{
	return field ? tc_interned(&t->scanner.names, field - 1U) : TC_STR("");
}

bool tc_saw(const struct tc_tool *t, tc_field field)
{
	return t->scanner.seen & TC_BIT(field);
}

void tc_put_seen_fields(struct tc_buf *buf, const struct tc_tool *t)
{
	for (uint32_t i = 0; i < t->scanner.paths.count; i++) {
		tc_put(buf, i ? TC_STR(", ") : TC_STR(""));
		tc_put(buf, tc_interned(&t->scanner.paths, i));
	}
}

bool tc_fail_unseen(struct tc_tool *t, tc_field field)
{
	const struct tc_str name = tc_field_name(t, field);
	struct tc_buf seen = { 0 };

	tc_put_seen_fields(&seen, t);
	tc_fail(t, "no record has the field '%.*s'; the fields are: %s", TC_SHOW(name),
		seen.size ? tc_terminated(&seen) : "none");
	tc_buf_free(&seen);
	return false;
}

bool tc_reject_field(struct tc_tool *t, const struct tc_record *record, tc_field field,
		     const char *expected)
{
	const struct tc_str name = tc_field_name(t, field), value = tc_get(record, field);

	if (!value.size)
		return tc_reject(t, "\"%.*s\" is missing", TC_SHOW(name));
	return tc_reject(t, "\"%.*s\" must be %s, not %.*s", TC_SHOW(name), expected,
			 TC_SHOW(value));
}

enum tc_kind tc_named_kind(struct tc_str value)
{
	return TC_IS(value, "\"event\"")     ? TC_EVENT :
	       TC_IS(value, "\"sample\"")    ? TC_SAMPLE :
	       TC_IS(value, "\"async\"")     ? TC_ASYNC :
	       TC_IS(value, "\"aggregate\"") ? TC_AGGREGATE :
	       TC_IS(value, "\"node\"")	     ? TC_NODE :
	       TC_IS(value, "\"tc-error\"")  ? TC_ERROR :
					       TC_UNKNOWN_KIND;
}

struct tc_str tc_to_text(struct tc_str value, struct tc_buf *scratch)
{
	const struct tc_str inside = tc_unquoted(value);

	if (inside.size == value.size || !memchr(inside.at, '\\', inside.size))
		return inside;
	scratch->size = 0;
	tc_put_unescaped(scratch, inside);
	return tc_content(scratch);
}

static bool pass_on_error(struct tc_tool *t, const struct tc_record *record)
{
	struct tc_str tool = TC_STR("an earlier stage"), message = TC_STR("no reason given");
	struct tc_buf tool_text = { 0 }, message_text = { 0 };

	for (uint32_t number = 1; number <= record->layout->count; number++) {
		if (TC_IS(tc_member_key(record, number), "\"tool\""))
			tool = tc_to_text(tc_value(record, number), &tool_text);
		else if (TC_IS(tc_member_key(record, number), "\"message\""))
			message = tc_to_text(tc_value(record, number), &message_text);
	}
	tc_fail_upstream(t, tool, message);
	tc_buf_free(&tool_text);
	tc_buf_free(&message_text);
	return false;
}

static bool reject_line(struct tc_tool *t)
{
	const char *advice = tc_format_advice(tc_content(&t->in.sample), "tc-hierarchy");

	if (!advice && t->in.unterminated && t->in.is_stream)
		advice = "was an earlier stage killed?";

	return tc_reject(t, "not a JSON object: %s at column %zu%s%s", t->scanner.problem,
			 t->scanner.offset + 1, advice ? "; " : "", advice ? advice : "");
}

static bool next_slowly(struct tc_tool *t, struct tc_record *record)
{
	struct tc_str line;

	do {
		while (tc_next_line(t, &line))
			if (tc_trim(line).size)
				return tc_scan(&t->scanner, line, record) || reject_line(t);
	} while (tc_next_file(t));
	return false;
}

bool tc_next(struct tc_tool *t, struct tc_record *record)
{
	struct tc_input *const in = &t->in;

	if (t->stopped)
		return false;
	if (tc_scan_line(&t->scanner, tc_between(in->at, in->end), record)) {
		in->at += record->text.size + 1;
		in->line++;
	} else if (!next_slowly(t, record)) {
		return false;
	}
	return !TC_IS(tc_get(record, TC_KIND), "\"tc-error\"") || pass_on_error(t, record);
}
