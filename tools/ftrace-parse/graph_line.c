/* A line of function_graph: [TIME |] [CPU)] [COMM-TID |] [FLAGS |] [[DURATION us] |] INDENT BODY */
#include "line.h"

#define INDENT 2

/* Each column is optional, so `rest` moves only past one that is whole. */
static bool end_column(struct tc_str *rest, struct tc_str column_end)
{
	take_blanks(&column_end);
	if (!TAKE(&column_end, "|") || (column_end.size && column_end.at[0] != ' '))
		return false;
	*rest = column_end;
	return true;
}

static bool take_cpu(struct tc_str *rest, int64_t *cpu)
{
	struct tc_str column = *rest;
	int64_t number;

	take_blanks(&column);
	if (!take_id(&column, MAX_CPU, &number) || !TAKE(&column, ")"))
		return false;
	*cpu = number;
	*rest = column;
	return true;
}

/* Seconds; or the latency tracers' whole microseconds, told from a duration by the CPU after. */
static bool take_time(struct tc_str *rest, int64_t *ts)
{
	struct tc_str column = *rest, next;
	int64_t ns, cpu;

	take_blanks(&column);
	next = column;
	if (take_decimal(&next, 9, &ns) && end_column(rest, next)) {
		*ts = ns;
		return true;
	}
	if (!take_decimal(&column, 3, &ns) || !TAKE(&column, " us") || !end_column(&column, column))
		return false;
	next = column;
	if (!take_cpu(&next, &cpu))
		return false;
	*ts = ns;
	*rest = column;
	return true;
}

/* Perhaps blank, or an arrow that marks an interrupt. */
static bool take_duration(struct tc_str *rest, struct graph_line *line)
{
	struct tc_str column = *rest;
	int64_t ns;

	if (end_column(rest, column))
		return true;
	take_blanks(&column);
	if (TAKE(&column, "==========>") || TAKE(&column, "<==========")) {
		line->shape = GRAPH_INTERRUPT;
		*rest = column;
		return true;
	}
	if (column.size && column.at[0] && strchr("+!#*@$", column.at[0]))
		take_bytes(&column, 1);
	take_blanks(&column);
	if (!take_decimal(&column, 3, &ns) || !take_blanks(&column) || !TAKE(&column, "us") ||
	    !end_column(rest, column))
		return false;
	line->dur = ns;
	return true;
}

static bool take_task(struct tc_str *rest, struct header *header)
{
	struct tc_str column = *rest;
	int64_t tid;

	take_blanks(&column);
	if (tc_starts(column, TC_STR("/* ")))
		return false;
	for (size_t size = 0; size < column.size && size <= MAX_COMM; size++) {
		struct tc_str tail = after(column, size);

		if (TAKE(&tail, "-") && take_id(&tail, MAX_TID, &tid) && end_column(rest, tail)) {
			header->comm = known_comm(first(column, size));
			header->tid = tid;
			return true;
		}
	}
	return false;
}

static bool take_flag_column(struct tc_str *rest, struct header *header)
{
	struct tc_str column = *rest, flags;

	take_blanks(&column);
	if (!take_flags(&column, &flags) || !end_column(rest, column))
		return false;
	header->flags = flags;
	return true;
}

/* Moves a closing comment from `body` to `comment`. */
static void split_comment(struct tc_str *body, struct tc_str *comment)
{
	const char *const mark = tc_ends(*body, TC_STR("*/")) ? FIND(*body, " /* ") : NULL;

	if (mark && mark + 4 <= end_of(*body) - 2) {
		*comment = tc_trim(tc_between(mark + 4, end_of(*body) - 2));
		*body = tc_trim(tc_between(body->at, mark));
	}
}

/* "ext4_lookup", or "ext4_lookup [ext4]". */
static struct tc_str take_function(struct tc_str *rest)
{
	const char *const start = rest->at;

	if (take_symbol(rest).size && TAKE(rest, " [")) {
		take_until(rest, ']');
		TAKE(rest, "]");
	}
	return tc_between(start, rest->at);
}

static bool parse_body(struct tc_str body, struct graph_line *line)
{
	if (TAKE(&body, "/* ")) {
		line->shape = GRAPH_COMMENT;
		line->comment = body;
		return true;
	}
	split_comment(&body, &line->comment);
	if (TC_IS(body, "}")) {
		line->shape = GRAPH_EXIT;
		if (line->comment.size && !tc_starts(line->comment, TC_STR("ret=")))
			line->name = take_function(&line->comment);
		return true;
	}
	line->name = take_function(&body);
	line->shape = TAKE_END(&body, ") {") ? GRAPH_ENTRY : GRAPH_LEAF;
	if (!line->name.size || !TAKE(&body, "(") ||
	    (line->shape == GRAPH_LEAF && !TAKE_END(&body, ");")))
		return false;
	line->parameters = body;
	return true;
}

/* `margin` is the number of blanks that end the last column. */
static bool parse_indented(struct tc_str rest, size_t margin, struct graph_line *line)
{
	const size_t blanks = take_blanks(&rest);

	line->level = (int64_t)((blanks - TC_MIN(blanks, margin)) / INDENT);
	return line->shape == GRAPH_INTERRUPT || parse_body(tc_trim(rest), line);
}

static void clear(struct graph_line *line)
{
	*line = (struct graph_line){
		.header = { .pid = UNKNOWN, .tid = UNKNOWN, .cpu = UNKNOWN, .ts = UNKNOWN },
		.dur = UNKNOWN,
	};
}

bool parse_graph_call(struct tc_str text, struct graph_line *line)
{
	clear(line);
	line->has_columns = true;
	return take_duration(&text, line) && parse_indented(text, 2, line);
}

bool parse_graph_line(struct tc_str text, struct graph_line *line)
{
	size_t margin = 0;

	clear(line);
	if (take_time(&text, &line->header.ts))
		margin = 2;
	if (take_cpu(&text, &line->header.cpu))
		margin = 1;
	bool has_duration = take_duration(&text, line);

	if (!has_duration) {
		if (take_task(&text, &line->header))
			margin = 1;
		if (take_flag_column(&text, &line->header))
			margin = 1;
		has_duration = take_duration(&text, line);
	}
	line->has_columns = margin || has_duration;
	return parse_indented(text, has_duration ? 2 : margin, line);
}

static bool parse_task(struct tc_str text, struct header *task)
{
	text = tc_trim(text);
	const char *const dash = text.size ? memrchr(text.at, '-', text.size) : NULL;

	if (!dash || dash - text.at > MAX_COMM)
		return false;
	task->comm = known_comm(tc_between(text.at, dash));
	text = tc_between(dash + 1, end_of(text));
	return take_id(&text, MAX_TID, &task->tid) && !text.size;
}

bool parse_task_change(struct tc_str text, struct header *from, struct header *to)
{
	*from = (struct header){ .pid = UNKNOWN, .ts = UNKNOWN };
	if (!take_cpu(&text, &from->cpu) || text.size > 4 * MAX_COMM)
		return false;
	*to = *from;
	for (const char *arrow = FIND(text, " => "); arrow;
	     arrow = FIND(tc_between(arrow + 1, end_of(text)), " => "))
		if (parse_task(tc_between(text.at, arrow), from) &&
		    parse_task(tc_between(arrow + 4, end_of(text)), to))
			return !FIND(text, " | ");
	return false;
}
