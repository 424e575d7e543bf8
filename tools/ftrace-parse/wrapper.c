/* Gets a trace's lines out of atrace's output, compressed or not, and out of systrace's HTML. */
#include "inflate.h"
#include "parser.h"

#include <poll.h>
#include <strings.h>
#include <unistd.h>

#define LONGEST_PREAMBLE 4096
#define PREAMBLE_LINES 64
#define MAX_ADDED_RETURNS 2
#define BLOCK_TAG "<script class=\"trace-data\" type=\"application/text\">"

bool input_comes_within(struct tc_tool *t, int milliseconds)
{
	struct pollfd ready = { .fd = t->in.fd, .events = POLLIN };

	if (!t->in.is_stream || t->in.decoder_count || t->in.ended || poll(&ready, 1, 0))
		return true;
	tc_flush(t);
	return poll(&ready, 1, milliseconds) != 0;
}

static bool has_control_bytes(struct tc_str text)
{
	for (size_t i = 0; i < text.size; i++)
		if ((uint8_t)text.at[i] < ' ' && (!text.at[i] || !strchr("\t\n\r\033", text.at[i])))
			return true;
	return false;
}

/* A Perfetto trace is a run of protobuf fields number 1: each a byte 0x0a, a size and a packet. */
static bool is_perfetto(struct tc_str sample)
{
	struct tc_str rest = sample;

	for (size_t packets = 0; rest.size && packets < 3; packets++) {
		size_t size = 0;
		bool has_more = true;

		if (!TAKE(&rest, "\n"))
			return false;
		for (size_t shift = 0; has_more && rest.size && shift < 32; shift += 7) {
			const uint8_t byte = (uint8_t)*take_bytes(&rest, 1).at;

			size |= (size_t)(byte & 0x7f) << shift;
			has_more = byte & 0x80;
		}
		take_bytes(&rest, TC_MIN(size, rest.size));
	}
	return has_control_bytes(sample);
}

/* Such a file would be read as one line, most likely a comment. */
static bool has_only_returns(struct tc_str sample)
{
	sample = tc_trim(sample);
	return FIND(sample, "\r") && !FIND(sample, "\n");
}

bool refuse_file(struct tc_tool *t)
{
	const struct tc_str sample = tc_content(&t->in.sample);

	if (tc_starts(sample, TC_STR("\x17\x08\x44tracing")) ||
	    tc_starts(sample, TC_STR("PERFILE2")))
		tc_wrong_format(t);
	else if (is_perfetto(sample))
		tc_fail(t,
			"%s: it looks like Perfetto's binary format: run traceconv systrace FILE | tc-ftrace-parse",
			t->in.name);
	else if (has_only_returns(sample))
		tc_fail(t,
			"%s: its lines end in CR alone: run tr '\\r' '\\n' <FILE | tc-ftrace-parse",
			t->in.name);
	return !tc_ok(t);
}

/* A child's job. */
static void run_inflate(void *added_returns)
{
	_exit(!inflate_stream(STDIN_FILENO, STDOUT_FILENO, *(const size_t *)added_returns));
}

/* `line` ends in "TRACE:". Its own line end shows what adb has done to the bytes after it. */
static void start_atrace(struct parser *p, struct tc_str line)
{
	struct tc_tool *const t = &p->tool;
	const size_t line_end = (size_t)(t->in.at - end_of(line));
	size_t added_returns = TC_MIN(line_end - TC_MIN(line_end, 1), MAX_ADDED_RETURNS);

	p->trace.place = IN_PLAIN_TRACE;
	while (t->in.end - t->in.at < 2 && tc_read_more(t))
		continue;
	if (t->in.end - t->in.at >= 2 && t->in.at[0] == 0x78 && t->in.at[1] &&
	    strchr("\x01\x5e\x9c\xda", t->in.at[1]))
		tc_decode_with(t,
			       pipecmd_new_function("inflate", run_inflate, NULL, &added_returns),
			       "zlib");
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
	const struct tc_str ahead = first(tc_between(in->at, in->end), LONGEST_PREAMBLE);

	return in->line < PREAMBLE_LINES &&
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

	if (p->tool.in.file_understood || is_event(*line)) {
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
		return !is_preamble(&p->tool.in);
	trace->place = IN_HTML;
	return read_html(trace, line);
}

/* A row of "USER PID TID CMD" gives spans their pid when the trace has no such column. */
static void read_process_dump(struct parser *p, struct tc_str rest)
{
	struct header task = { .cpu = UNKNOWN };

	if (TAKE(&rest, "USER")) {
		const bool has_tid = take_blanks(&rest) && TAKE(&rest, "PID") &&
				     take_blanks(&rest) && TAKE(&rest, "TID");

		p->trace.place = has_tid ? IN_THREAD_TABLE : IN_PROCESS_DUMP;
	} else if (p->trace.place == IN_THREAD_TABLE && take_until(&rest, ' ').size &&
		   take_blanks(&rest) && take_id(&rest, MAX_TID, &task.pid) && take_blanks(&rest) &&
		   take_id(&rest, MAX_TID, &task.tid)) {
		task_of(p, &task);
	}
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
		read_process_dump(p, text);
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
