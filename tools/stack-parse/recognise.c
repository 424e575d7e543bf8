#include "recognise.h"

#include "parser.h"
#include "perf_line.h"
#include "py_spy.h"

#define MOST_LINES 100

/* The line that starts `*offset` bytes ahead, which then moves past it. */
static bool peek_line(struct tc_tool *t, size_t *offset, struct tc_str *line)
{
	const char *newline = NULL;
	size_t searched = *offset;

	do {
		if (tc_unread(t->in).size > searched)
			newline = memchr(tc_unread(t->in).at + searched, '\n',
					 tc_unread(t->in).size - searched);
		searched = tc_unread(t->in).size;
	} while (!newline && searched < TC_MAX_LINE && tc_read_more(t->in));
	if (*offset >= tc_unread(t->in).size)
		return false;
	*line = tc_between(tc_unread(t->in).at + *offset,
			   newline ? newline : tc_unread(t->in).at + tc_unread(t->in).size);
	const bool is_whole_file = !*offset && !newline;

	*offset += line->size + 1;
	return !is_whole_file || !memchr(line->at, '\r', line->size - 1) ||
	       tc_fail(t, "%s: its lines end in CR alone; convert it with tr '\\r' '\\n'",
		       tc_file_name(t->in));
}

/* Any line that ends in a number could be a stack of one frame, so that proves nothing. */
static enum format format_of_line(struct tc_str line)
{
	const bool may_be_folded = is_folded_line(line);
	struct header header;

	if (starts_with_process(line))
		return FOLDED;
	if (parse_header(line, true, &header) && (header.time != ABSENT || !may_be_folded))
		return PERF;
	return may_be_folded && memchr(line.at, ';', line.size) ? FOLDED : UNKNOWN_FORMAT;
}

/* As a table's rows do, and names do not. */
static bool starts_with_number(struct tc_str line)
{
	const size_t digits = tc_digit_run(line.at);

	return digits && digits < line.size && line.at[digits] == ' ';
}

/* A few lines of another tool's format, or of a binary file, can pass for ours. */
static bool is_foreign(const struct tc_tool *t)
{
	const struct tc_str sample = tc_file_sample(t->in);
	const enum tc_format format = tc_likely_format(sample);

	return memchr(sample.at, '\0', sample.size) || (format && format != TC_STACK_TEXT);
}

enum format recognise_format(struct tc_tool *t)
{
	const enum tc_format likely = tc_likely_format(tc_file_sample(t->in));
	size_t offset = 0, lines = 0, stacks = 0;
	struct tc_str line;

	if (likely == TC_PPROF)
		return PPROF;
	if (likely == TC_CPUPROFILE ||
	    (!likely && tc_format_by_name(tc_file_name(t->in)) == TC_CPUPROFILE))
		return CPUPROFILE;
	while (lines < MOST_LINES && peek_line(t, &offset, &line)) {
		if (!tc_trim(line).size || is_comment(tc_trim(line)))
			continue;
		const enum format format = format_of_line(line);

		if (format != UNKNOWN_FORMAT)
			return lines > stacks && is_foreign(t) ? UNKNOWN_FORMAT : format;
		stacks += is_folded_line(line) && !starts_with_number(line);
		lines++;
	}
	return !lines || (2 * stacks >= lines && !is_foreign(t)) ? FOLDED : UNKNOWN_FORMAT;
}
