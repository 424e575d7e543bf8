/* Tells a damaged or cut event, which is a loss, from other text that got into the file. */
#include "parser.h"

/* "33.865452: " or "107741us+: ", but not the time of day in "12:00:01.5: ". */
static bool has_event_time(struct tc_str line)
{
	for (size_t at = 0; at < line.size; at++) {
		struct tc_str rest = after(line, at);

		if ((at && (line.at[at - 1] == ':' || tc_is_digit(line.at[at - 1]))) ||
		    !take_digits(&rest).size)
			continue;
		if (TAKE(&rest, "us") ? FIND(first(rest, 2), ":") != NULL :
					TAKE(&rest, ".") && take_digits(&rest).size >= 6)
			return true;
	}
	return false;
}

/* As in "pid=7". Shell variables, in capitals, and options are left aside. */
static bool has_field(struct tc_str line)
{
	while (take_blanks(&line), line.size) {
		struct tc_str word = take_until(&line, ' ');
		const struct tc_str key = take_symbol(&word);

		if (key.size && key.at[0] >= 'a' && TAKE(&word, "=") && word.size)
			return true;
	}
	return false;
}

/* Whether it has what the bodies of events, stacks or function_graph's lines have. */
static bool looks_like_body(struct tc_str line)
{
	const struct tc_str text = tc_trim(line);

	return has_field(text) || (text.size > 1 && text.at[1] == '|') ||
	       tc_starts(text, TC_STR("=>")) || FIND(text, " <-") || FIND(text, " -> 0x") ||
	       FIND(text, " us ") || FIND(text, ") {") || FIND(text, "();") ||
	       tc_ends(text, TC_STR("}"));
}

/* A terminal's log ends like this, without a newline. */
static bool is_prompt(struct tc_str line)
{
	return tc_starts(line, TC_STR("^C")) || tc_ends(line, TC_STR("$ ")) ||
	       tc_ends(line, TC_STR("# "));
}

static bool is_foreign_file(const struct tc_input *in)
{
	if (tc_is_understood(in))
		return false;
	const enum tc_format format = tc_likely_format(tc_file_sample(in));

	return format != TC_OTHER_FORMAT && format != TC_FTRACE_TEXT;
}

void read_stray_line(struct parser *p, struct tc_str line)
{
	struct tc_tool *const t = &p->tool;
	/* An app may put anything in a marker's name, such as SQL of several lines. */
	const bool may_be_name = p->trace.has_events && p->event.marker.phase;
	/* A crash leaves zeros in place of whole lines. */
	const bool is_damaged = is_damaged_event(line) || has_event_time(line) ||
				FIND(line, "tracing_mark_write") ||
				memchr(line.at, '\0', line.size) ||
				(!may_be_name && looks_like_body(line));

	if (is_foreign_file(t->in))
		tc_wrong_format(t->in);
	else if (tc_line_is_cut(t->in) && tc_is_understood(t->in) && !is_prompt(line))
		tc_skip(t, "the file is cut in the middle of a line");
	else if (is_damaged)
		tc_skip(t, "not a line of ftrace");
	else
		tc_mend(t, "left out text that is no event");
	p->trace.has_stray_lines = true;
}

/* A file may merely lack its last newline, so only a line that is not whole counts as cut. */
bool is_cut_event(const struct parser *p)
{
	const struct event *const event = &p->event;
	const struct trace *const trace = &p->trace;

	if (!tc_line_is_cut(p->tool.in))
		return false;
	/* The start of an event's name would pass for a traced function. */
	if (event->type == EVENT_FUNCTION)
		return !event->args.count && trace->has_events && !trace->has_functions;
	if (event->type == EVENT_MARKER)
		return !event->marker.phase && (event->body.size < 2 || event->body.at[1] == '|');
	return event->is_misshapen && !trace->has_misshapen_events;
}

void check_ending(struct parser *p)
{
	struct tc_tool *const t = &p->tool;
	const struct trace *const trace = &p->trace;

	if (!tc_is_understood(t->in) && trace->is_html)
		tc_fail(t, "%s: this HTML holds no ftrace text", tc_file_name(t->in));
	else if (!tc_is_understood(t->in) && trace->has_stray_lines)
		tc_wrong_format(t->in);
	else if (trace->place == IN_HTML_TRACE || trace->place == IN_SCRIPT_STRING)
		tc_skip(t, "the file is cut: its HTML ends inside the trace");
}
