/* A run's records: reading them, with their fields, and writing them. */
#include "tc.h"

#include <sys/mman.h>
#include <unistd.h>

tc_field tc_try_want(struct tc_tool *t, struct tc_str name)
{
	return tc_scanner_want(&t->scanner, name);
}

tc_field tc_want(struct tc_tool *t, const char *name)
{
	const tc_field field = tc_try_want(t, tc_str_of(name));

	if (!field)
		tc_misuse(t, "too many fields: one run can use %d", TC_MAX_FIELDS - 1);
	return field;
}

struct tc_str tc_field_name(const struct tc_tool *t, tc_field field)
{
	return tc_scanner_name(&t->scanner, field);
}

bool tc_rescan(struct tc_tool *t, struct tc_str text, struct tc_record *record)
{
	return tc_scan(&t->scanner, text, record);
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
	struct tc_buf advice = { 0 };
	const int sample = memfd_create("sample", MFD_CLOEXEC);

	if (tc_write_all(sample, tc_file_sample(t->in)) && lseek(sample, 0, SEEK_SET) == 0)
		tc_ask_about_trace(&advice, "--identify", "-", sample);
	close(sample);
	if (!advice.size && tc_line_is_cut(t->in) && tc_file_is_live(t->in))
		TC_PUT(&advice, "; was an earlier stage killed?");
	tc_reject(t, "not a JSON object: %s at column %zu%s", t->scanner.problem,
		  t->scanner.offset + 1, tc_terminated(&advice));
	tc_buf_free(&advice);
	return false;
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
	if (!tc_ok(t))
		return false;
	const struct tc_str unread = tc_unread(t->in);

	if (unread.size && tc_scan_line(&t->scanner, unread, record))
		tc_consume(t->in, record->text.size + 1, 1);
	else if (!next_slowly(t, record))
		return false;
	return !TC_IS(tc_get(record, TC_KIND), "\"tc-error\"") || pass_on_error(t, record);
}

void tc_emit(struct tc_tool *t, const struct tc_record *record)
{
	char *const to = tc_room(&t->out.buf, record->text.size + 1);

	tc_commit(&t->out.buf, TC_PRINT(tc_print(to, record->text), "\n"));
	tc_flush_if_full(t);
}

struct tc_buf *tc_begin(struct tc_tool *t)
{
	t->out.record_start = t->out.buf.size;
	return &t->out.buf;
}

void tc_end(struct tc_tool *t)
{
	tc_enclose(&t->out.buf, t->out.record_start);
	if (TC_UNLIKELY(t->out.cut_down))
		t->out.cut_down(&t->out);
	tc_put_char(&t->out.buf, '\n');
	tc_mark_understood(t->in);
	tc_flush_if_full(t);
}
