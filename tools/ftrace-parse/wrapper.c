/* Gets a trace's lines out of atrace's output, compressed or not, and out of systrace's HTML. */
#include "parser.h"

#include <strings.h>

#define LONGEST_PREAMBLE 4096
#define PREAMBLE_LINES 64
#define MAX_ADDED_RETURNS 2
#define BLOCK_TAG "<script class=\"trace-data\" type=\"application/text\">"

/* Such a file would be read as one line, most likely a comment. */
static bool has_only_returns(struct tc_str sample)
{
	sample = tc_trim(sample);
	return FIND(sample, "\r") && !FIND(sample, "\n");
}

bool refuse_file(struct tc_tool *t)
{
	if (has_only_returns(tc_file_sample(t->in)))
		tc_fail(t,
			"%s: its lines end in CR alone: run tr '\\r' '\\n' <FILE | tc-ftrace-parse",
			tc_file_name(t->in));
	return !tc_ok(t);
}

/* Each pass through adb's terminal puts a CR before every newline, in binary data too. */
static size_t undo_terminal(struct tc_str text, bool is_last, struct tc_buf *mended)
{
	const size_t size = text.size - (!is_last && tc_ends(text, TC_STR("\r")));
	char *to = tc_room(mended, size);

	for (size_t i = 0; i < size; i++)
		if (text.at[i] != '\r' || i + 1 == size || text.at[i + 1] != '\n')
			*to++ = text.at[i];
	tc_commit(mended, to);
	return size;
}

static void undo_some(struct tc_stream *s)
{
	tc_stream_fill(s->below);
	s->below->used += undo_terminal(tc_stream_unread(s->below), s->below->ended, &s->buf);
	s->ended = s->below->ended;
}

static struct tc_stream *without_added_returns(struct tc_stream *below)
{
	return tc_stream_new(below, undo_some, 1);
}

/* `line` ends in "TRACE:". Its own line end shows what adb has done to the bytes after it. */
static void start_atrace(struct parser *p, struct tc_str line)
{
	struct tc_input *const in = p->tool.in;
	const size_t line_end = (size_t)(tc_unread(in).at - end_of(line));
	const struct tc_str next = tc_peek(in, 2);

	p->trace.place = IN_PLAIN_TRACE;
	if (next.size < 2 || next.at[0] != 0x78 || !next.at[1] ||
	    !strchr("\x01\x5e\x9c\xda", next.at[1]))
		return;
	for (size_t returns = 1; returns < line_end && returns <= MAX_ADDED_RETURNS; returns++)
		tc_decode_rest(in, without_added_returns);
	tc_decode_rest(in, tc_stream_inflate_zlib);
}

static bool starts_in_any_case(struct tc_str text, const char *prefix)
{
	return text.size >= strlen(prefix) && strncasecmp(text.at, prefix, strlen(prefix)) == 0;
}

static bool is_event(struct tc_str line)
{
	struct header header;

	return parse_header(line, &header, &line);
}

/* atrace reports its progress, and any trouble, before the line "TRACE:". */
static bool is_preamble(const struct tc_input *in)
{
	const struct tc_str ahead = first(tc_unread(in), LONGEST_PREAMBLE);

	return tc_line_number(in) < PREAMBLE_LINES &&
	       (tc_starts(ahead, TC_STR("TRACE:")) || FIND(ahead, "\nTRACE:"));
}

/* The viewer's code mentions all that a trace does, so only these two openings count. */
static bool read_html(struct trace *trace, struct tc_str *line)
{
	struct tc_str text = tc_trim(*line);

	if (TAKE(&text, "var linuxPerfData = \"\\")) {
		trace->place = IN_SCRIPT_STRING;
	} else if (TAKE(&text, BLOCK_TAG) || tc_ends(text, TC_STR(">" BLOCK_TAG))) {
		trace->place = AT_HTML_BLOCK;
		*line = text;
		return text.size && text.at[0] == '#';
	}
	return false;
}

static bool read_before_trace(struct parser *p, struct tc_str *line)
{
	struct trace *const trace = &p->trace;
	const struct tc_str text = tc_trim(*line);

	if (tc_is_understood(p->tool.in) || is_event(*line)) {
		trace->place = IN_PLAIN_TRACE;
		return true;
	}
	if (tc_ends(*line, TC_STR("TRACE:"))) {
		start_atrace(p, *line);
		return false;
	}
	trace->is_html = starts_in_any_case(text, "<!doctype") ||
			 starts_in_any_case(text, "<html") || starts_in_any_case(text, "<!--") ||
			 starts_in_any_case(text, "<script");
	if (!trace->is_html)
		return !is_preamble(p->tool.in);
	trace->place = IN_HTML;
	return read_html(trace, line);
}

static enum place kind_of_block(struct tc_str first_line)
{
	const bool is_json = first_line.at[0] == '{' || first_line.at[0] == '[';

	if (tc_starts(first_line, TC_STR("PROCESS DUMP")))
		return IN_PROCESS_DUMP;
	return first_line.at[0] == '#' || (!is_json && is_event(first_line)) ? IN_HTML_TRACE :
									       IN_HTML;
}

static bool read_in_script(struct parser *p, struct tc_str *line)
{
	struct trace *const trace = &p->trace;
	const struct tc_str text = tc_trim(*line);

	if (tc_starts(text, TC_STR("</script>"))) {
		release_held_event(p);
		trace->place = IN_HTML;
		return read_html(trace, line);
	}
	if (trace->place == AT_HTML_BLOCK && text.size && !TC_IS(text, "TRACE:"))
		trace->place = kind_of_block(text);
	const enum place place = trace->place;

	if (place == IN_PROCESS_DUMP || place == IN_THREAD_TABLE)
		read_dump_row(p, text);
	if (place == IN_SCRIPT_STRING && !TAKE_END(line, "\\n\\") &&
	    (TAKE_END(line, "\\n\";") || (TC_IS(text, "\";") && TAKE_END(line, "\";"))))
		trace->place = IN_HTML;
	if (TAKE_END(line, "</script>"))
		trace->place = IN_HTML;
	return place == IN_HTML_TRACE || place == IN_SCRIPT_STRING;
}

/* Whether the line is the trace's, once the wrapper's marks are off it. */
static bool unwrap(struct parser *p, struct tc_str *line)
{
	switch (p->trace.place) {
	case IN_PLAIN_TRACE:
		return true;
	case BEFORE_TRACE:
		return read_before_trace(p, line);
	case IN_HTML:
		return read_html(&p->trace, line);
	default:
		return read_in_script(p, line);
	}
}

bool next_trace_line(struct parser *p, struct tc_str *line)
{
	while (tc_next_line(&p->tool, line))
		if (unwrap(p, line))
			return true;
	return false;
}
