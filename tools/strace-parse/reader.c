/*
 * On stderr, strace's notices and the traced program's output land between lines, before a line
 * and inside it. Text that cannot be a part of one of strace's lines is the program's, and no loss.
 */
#include "reader.h"

#include "arguments.h"
#include "parsers/lib/colours.h"

#include <inttypes.h>

/* How far a clock may be set back, as when summer time ends, without starting another day. */
#define SETBACK (7200 * SECOND)

static const char other_text[] =
	"left out text that is not strace's, such as the program's own output; strace -o FILE keeps them apart";

TC_PRINTF(2) static void lose(struct reader *reader, const char *format, ...)
{
	TC_FORMAT(text, format);
	tc_input_skip(reader->in, text);
}

/* Until a line has been understood, the file may be no log at all. */
static void note_output(struct reader *reader)
{
	reader->saw_output = true;
	if (reader->has_form)
		tc_input_mend(reader->in, other_text, other_text);
}

static bool has_header_of_log(const struct reader *reader, const struct line *line)
{
	return !reader->has_form ||
	       (line->clock == reader->clock && line->decimals == reader->decimals &&
		(line->who == BARE) == reader->is_bare);
}

static bool lacks_duration(const struct reader *reader, const struct line *line)
{
	return reader->has_durations && line->dur == UNKNOWN && line->ending == RETURNED &&
	       (line->body == CALL || line->body == RESUMED);
}

static enum extent extent_of(const struct reader *reader, struct tc_str text, struct line *line)
{
	const enum extent extent = parse_line(text, line);

	return extent == WHOLE && lacks_duration(reader, line) ? NO_ENDING : extent;
}

/* Whether a line that has a body is unlikely to be a program's own "f(x)". */
static bool is_credible(struct reader *reader, const struct line *line)
{
	return line->who == BRACKETED || line->body != CALL ||
	       (reader->has_form && (line->who || line->clock)) ||
	       signature_of(reader->signatures, line->name)->is_known;
}

bool cut_notice(struct reader *reader, struct tc_str *text)
{
	const char *const word = FIND(*text, "Process ");
	struct tc_str rest = word ? tc_between(word, end_of(*text)) : *text;
	struct tc_str before = first(*text, text->size - rest.size);
	int64_t tid;

	/* Versions before 4.11 do not start a notice with their name. */
	if (!word || !TAKE(&rest, "Process ") || !take_id(&rest, MAX_TID, &tid) ||
	    (!TAKE_END(&before, "strace: ") && memchr(rest.at, '"', rest.size)))
		return false;
	if (TAKE(&rest, " attached")) {
		if (!reader->has_form && !reader->attached_first && !before.size)
			reader->attached_first = tid;
		else if (reader->lists_attached)
			tc_intern(&reader->attached, TC_BYTES(tid));
	} else if (!TAKE(&rest, " detached") && !TC_IS(rest, " suspended") &&
		   !TAKE(&rest, " resumed")) {
		return false;
	}
	*text = before;
	return true;
}

/* -U chooses the columns of the table, and their order. */
static bool heads_summary(struct tc_str text)
{
	bool has_names = false;

	for (; text.size; take_blanks(&text)) {
		if (TAKE(&text, "syscall"))
			has_names = true;
		else if (!(TAKE(&text, "% time") || TAKE(&text, "seconds") ||
			   TAKE(&text, "usecs/call") || TAKE(&text, "calls") ||
			   TAKE(&text, "errors") || TAKE(&text, "shortest") ||
			   TAKE(&text, "longest")))
			return false;
	}
	return has_names;
}

/* The frames of -k, the dumps of -e read=, the table of -C, and strace's messages. */
static bool is_remark(struct reader *reader, struct tc_str text)
{
	text = tc_trim(text);
	if (reader->in_summary) {
		reader->in_summary = !FIND(text, "total");
		return true;
	}
	if (heads_summary(text) ||
	    (reader->has_form && tc_starts(text, TC_STR("------")) && FIND(text, "- -"))) {
		reader->in_summary = reader->saw_summary = true;
		return true;
	}
	return !text.size || TAKE(&text, "> ") || TAKE(&text, "| ") || TAKE(&text, "strace: ") ||
	       TAKE(&text, "System call usage summary") || TAKE_END(&text, " mode. ]") ||
	       (TAKE(&text, "* ") && FIND(text, " in "));
}

static void start_fragment(struct reader *reader, struct tc_str text, const struct line *line,
			   bool has_notice)
{
	const struct tc_call *const call = &signature_of(reader->signatures, line->name)->call;

	reader->fragment.size = 0;
	tc_put(&reader->fragment, text);
	reader->fragment_line = tc_line_number(reader->in);
	reader->has_fragment = true;
	reader->fragment_is_mixed = !has_notice;
	reader->fragment_may_print = call->op == TC_OP_WRITE || call->is_wait;
}

static void lose_fragment(struct reader *reader)
{
	reader->has_fragment = false;
	lose(reader, "line %" PRIu64 " is cut short", reader->fragment_line);
}

static bool is_ending(const struct reader *reader, struct tc_str text, struct line *line)
{
	line->body = CALL;
	return parse_ending(text, line) && !lacks_duration(reader, line);
}

static bool ends_fragment(struct reader *reader, struct tc_str text, struct line *line)
{
	if (!is_ending(reader, text, line)) {
		reader->fragment_is_mixed |= text.size > 0;
		return false;
	}
	tc_put(&reader->fragment, text);
	if (parse_line(tc_content(&reader->fragment), line) != WHOLE) {
		lose_fragment(reader);
		return false;
	}
	reader->has_fragment = false;
	if (reader->fragment_is_mixed)
		note_output(reader);
	return true;
}

/* Output that lacks a newline runs into the next line. Moves `text` on to that line. */
static enum extent find_line(struct reader *reader, struct tc_str *text, struct line *line)
{
	for (size_t i = 1; i < text->size; i++) {
		struct tc_str rest = after(*text, i);

		if (rest.at[0] == ' ' || take_beginning(&rest, line) != NO_ENDING ||
		    !has_header_of_log(reader, line) || !is_credible(reader, line))
			continue;
		const enum extent extent = extent_of(reader, after(*text, i), line);

		if (extent != WHOLE && !(reader->has_form && (line->who || line->clock)))
			break;
		take_bytes(text, i);
		note_output(reader);
		return extent;
	}
	return NOTHING;
}

/* With -z or -Z, the rest of an unfinished call is on the next line, with nothing before it. */
static bool ends_suspended(const struct reader *reader, struct tc_str text, struct line *line)
{
	if (!reader->suspended_line || tc_line_number(reader->in) != reader->suspended_line + 1 ||
	    parse_line(text, line) >= NO_ENDING || line->who || line->clock ||
	    !is_ending(reader, text, line))
		return false;
	line->body = RESUMED;
	line->name.size = 0;
	line->tid = reader->suspended_tid;
	line->ts = UNKNOWN;
	line->decimals = reader->decimals;
	return true;
}

/* "<0.000012>", whatever stands before it. */
static bool ends_in_duration(struct tc_str text)
{
	const char *const open = memrchr(text.at, '<', text.size);
	struct tc_str rest = open ? tc_between(open + 1, end_of(text)) : text;
	int64_t dur;

	return open && rest.size >= strlen("0.000>") && memchr(rest.at, '.', rest.size) &&
	       take_decimal(&rest, 9, &dur) && TC_IS(rest, ">");
}

/* Text in which no line begins may still be what is left of one. */
static void judge_stray_text(struct reader *reader, struct tc_str text)
{
	struct line line;
	const enum extent extent = parse_line(text, &line);

	if (extent == WHOLE && (line.who || line.clock || line.dur != UNKNOWN))
		lose(reader, "the thread or the time is not in the form of the first line");
	else if (reader->has_form && extent >= HEADER_ONLY &&
		 (line.who == BRACKETED || (line.who == BARE && reader->is_bare) ||
		  (line.decimals >= 6 && has_header_of_log(reader, &line))))
		lose(reader, "no call, signal or exit follows the thread and the time");
	else if (is_ending(reader, text, &line) &&
		 (line.dur != UNKNOWN || line.ending == SUSPENDED || text.at[0] == ')'))
		lose(reader, "the start of this call is missing");
	else if (reader->has_form && tc_digit_run(text.at) >= TC_MIN(text.size, 2) &&
		 (reader->is_bare || (reader->clock && tc_line_is_cut(reader->in))))
		lose(reader, "the line is cut or damaged within its thread or its time");
	else if (reader->has_durations && ends_in_duration(text))
		lose(reader, "this call is damaged");
	else
		note_output(reader);
}

/* For all but a whole line in its place. True if `line` is one now. */
static bool mend(struct reader *reader, struct tc_str text, struct line *line)
{
	const bool has_notice = cut_notice(reader, &text);
	enum extent extent = extent_of(reader, text, line);
	const bool has_start = extent >= NO_ENDING && has_header_of_log(reader, line);
	const bool is_sure = has_start && is_credible(reader, line);

	if (reader->has_fragment) {
		if (!is_sure && !(has_start && extent == WHOLE && !reader->fragment_may_print))
			return ends_fragment(reader, text, line);
		lose_fragment(reader);
	}
	if (!is_sure && !(has_start && (extent == WHOLE || has_notice))) {
		if (is_remark(reader, text))
			return false;
		extent = find_line(reader, &text, line);
	}
	if (extent == NOTHING && ends_suspended(reader, text, line))
		return true;
	if (extent == NO_ENDING)
		start_fragment(reader, text, line, has_notice);
	else if (extent == NOTHING)
		judge_stray_text(reader, text);
	return extent == WHOLE;
}

static void learn_form(struct reader *reader, const struct line *line)
{
	reader->has_form = true;
	reader->is_bare = line->who == BARE;
	reader->clock = line->clock;
	reader->decimals = line->decimals;
	reader->is_relative = line->clock == SECONDS && (line->looks_relative || !line->ts);
	if (reader->is_relative)
		reader->now = 0;
	tc_mark_understood(reader->in);
	if (reader->saw_output)
		note_output(reader);
}

static bool is_about(int64_t time, int64_t now)
{
	return time > now - SETBACK && time < now + SETBACK;
}

/* A time of day is the next such time. But -z prints a call when it ends, long after it began. */
static void count_days(struct reader *reader, struct line *line)
{
	const int64_t now = reader->now;

	if (now == UNKNOWN)
		return;
	line->ts += (now - SETBACK + DAY) / DAY * DAY - DAY;
	if (line->ts < now - SETBACK)
		line->ts += DAY;
	if (!is_about(line->ts, now) && is_about(end_of_line(line) - DAY, now))
		line->ts -= DAY;
}

static bool set_time(struct reader *reader, struct line *line)
{
	if (line->ts == UNKNOWN)
		return true;
	if (reader->is_relative && reader->is_of_set)
		line->ts = UNKNOWN;
	else if (reader->is_relative)
		line->ts += reader->now;
	else if (reader->clock == TIME_OF_DAY)
		count_days(reader, line);
	if (line->ts > MAX_TIME || (line->ts < -MAX_TIME && line->ts != UNKNOWN)) {
		lose(reader, "the times add up to more than 146 years");
		return false;
	}
	if (line->ts != UNKNOWN)
		reader->now = reader->is_relative ? line->ts : end_of_line(line);
	return true;
}

void end_reader(struct reader *reader)
{
	if (reader->log->stopped)
		return;
	if (reader->has_fragment)
		lose_fragment(reader);
	else if (tc_is_understood(reader->in) && !reader->has_form && reader->saw_output)
		tc_input_mend(reader->in, other_text, other_text);
	else if (!reader->has_form && reader->saw_summary)
		tc_tell(reader->log, tc_in_file(reader->in, TC_FAILURE),
			"it has only the table of strace -c; record the calls with strace -f -ttt -T -y -o FILE");
	else if (!reader->has_form && reader->saw_output)
		tc_wrong_format(reader->in);
}

/* A clone's arguments have names even without -N. */
static void drop_names(struct reader *reader, struct line *line)
{
	if (line->body != CALL && line->body != RESUMED)
		return;
	const struct signature *const signature = signature_of(reader->signatures, line->name);
	struct tc_str rest = line->args;

	if (line->body == CALL && signature->subject && rest.size && !take_argument_name(&rest))
		reader->lacks_names = true;
	else if (signature->effect != CLONES)
		line->args = without_names(line->args, &reader->nameless);
}

/* `line` has been parsed from the text. */
TC_INLINE bool complete_line(struct reader *reader, struct tc_str text, bool is_whole,
			     struct line *line)
{
	const bool is_clean = is_whole && !reader->has_fragment && !lacks_duration(reader, line) &&
			      has_header_of_log(reader, line);

	if (!is_clean && !mend(reader, tc_uncoloured(text, &reader->uncoloured), line))
		return false;
	if (TC_UNLIKELY(!reader->has_form)) {
		if (tc_line_is_cut(reader->in) && memchr(text.at, '\r', text.size))
			return tc_tell(reader->log, tc_in_file(reader->in, TC_FAILURE),
				       "its lines end in CR alone; tr '\\r' '\\n' mends that");
		learn_form(reader, line);
	}
	if (TC_UNLIKELY(!reader->lacks_names))
		drop_names(reader, line);
	reader->has_durations |= line->dur != UNKNOWN;
	reader->in_summary = false;
	if (line->ending == SUSPENDED) {
		reader->suspended_line = tc_line_number(reader->in);
		reader->suspended_tid = line->tid;
	}
	return set_time(reader, line) && !reader->log->stopped;
}

bool take_line(struct reader *reader, struct tc_str text, struct line *line)
{
	return complete_line(reader, text, parse_line(text, line) == WHOLE, line);
}

bool read_line(struct reader *reader, struct line *line)
{
	struct tc_str text;

	while (tc_input_next_line(reader->in, &text))
		if (complete_line(reader, text, parse_next_line(reader->heads, text, line) == WHOLE,
				  line))
			return true;
	return false;
}

void free_reader(struct reader *reader)
{
	tc_buf_free(&reader->fragment);
	tc_buf_free(&reader->label);
	tc_buf_free(&reader->uncoloured);
	tc_buf_free(&reader->nameless);
	tc_buf_free(&reader->later_line);
	TC_MAP_FREE(&reader->births);
	tc_intern_free(&reader->attached);
}
