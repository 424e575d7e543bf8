#include "recognise.h"

#include "parser.h"
#include "perf_line.h"

#define PPROF_START 32
#define MOST_LINES 100

static struct tc_str held(const struct tc_tool *t)
{
	return tc_between(t->in.at, t->in.end);
}

/* A profile starts with the tag of one of its fields, and soon has a byte that text does not. */
static bool is_pprof(struct tc_tool *t)
{
	static const char tags[] =
		"\x0a\x12\x1a\x22\x2a\x32\x38\x40\x48\x50\x5a\x60\x68\x6a\x70\x78";

	if (!held(t).size || !memchr(tags, t->in.at[0], sizeof(tags) - 1))
		return false;
	while (held(t).size < PPROF_START && tc_read_more(t))
		continue;
	for (size_t i = 0; i < TC_MIN(held(t).size, PPROF_START); i++)
		if ((uint8_t)t->in.at[i] < '\t' || t->in.at[i] == '\x12' || t->in.at[i] == '\x10')
			return !tc_starts(held(t), TC_STR("PERFILE")) &&
			       !tc_starts(held(t), TC_STR("PK\3\4"));
	return false;
}

/* The line that starts `*offset` bytes ahead, which then moves past it. */
static bool peek_line(struct tc_tool *t, size_t *offset, struct tc_str *line)
{
	const char *newline = NULL;
	size_t searched = *offset;

	do {
		if (held(t).size > searched)
			newline = memchr(t->in.at + searched, '\n', held(t).size - searched);
		searched = held(t).size;
	} while (!newline && searched < TC_MAX_LINE && tc_read_more(t));
	if (*offset >= held(t).size)
		return false;
	*line = tc_between(t->in.at + *offset, newline ? newline : t->in.end);
	const bool is_whole_file = !*offset && !newline;

	*offset += line->size + 1;
	return !is_whole_file || !memchr(line->at, '\r', line->size - 1) ||
	       tc_fail(t, "%s: its lines end in CR alone; convert it with tr '\\r' '\\n'",
		       t->in.name);
}

/* Any line that ends in a number could be a stack of one frame, so that proves nothing. */
static enum format format_of_line(struct tc_str line)
{
	const bool may_be_folded = is_folded_line(line);
	struct header header;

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
	const struct tc_str sample = tc_content(&t->in.sample);

	return memchr(sample.at, '\0', sample.size) || tc_format_advice(sample, t->spec->name);
}

enum format recognise_format(struct tc_tool *t)
{
	size_t offset = 0, lines = 0, stacks = 0;
	struct tc_str line;

	if (is_pprof(t))
		return PPROF;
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
