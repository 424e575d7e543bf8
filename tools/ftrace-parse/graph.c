/* Finds the task that each line of function_graph is from, which the line need not say. */
#include "parser.h"

#include <time.h>

/* How far, and on a live stream for how long, to look for the name of a CPU's first task. */
#define LOOK_AHEAD ((size_t)16 << 20)
#define LOOK_AHEAD_SECONDS 2
#define MAX_GUESSED_CPUS 64

static void name_first_task(struct parser *p, const struct header *task)
{
	struct cpu *const cpu = cpu_of(&p->trace, task->cpu);

	if (!cpu->has_task) {
		cpu->has_task = true;
		cpu->tid = task->tid;
		task_of(p, task);
	}
}

/* Searches the whole lines that are buffered and not yet searched. Gives the first CPU found. */
static int64_t search_buffer(struct parser *p)
{
	const struct tc_str unread = tc_unread(p->tool.in);
	const int64_t start = tc_consumed(p->tool.in);
	const char *at = unread.at + TC_MAX(p->trace.searched_until - start, 0), *newline;
	int64_t found = UNKNOWN;
	struct header from, to;

	for (; (newline = memchr(at, '\n', (size_t)(end_of(unread) - at))); at = newline + 1) {
		if (parse_task_change(tc_between(at, newline), &from, &to)) {
			name_first_task(p, &from);
			found = found == UNKNOWN ? from.cpu : found;
		}
	}
	p->trace.searched_until = start + (at - unread.at);
	return found;
}

/* The first task on a CPU is named only where it gives way to the second. */
static void look_ahead(struct parser *p, int64_t number)
{
	struct tc_tool *const t = &p->tool;
	const time_t deadline = time(NULL) + LOOK_AHEAD_SECONDS;
	/* Filling the buffer moves all of it, so it is not done for each of many CPUs. */
	const bool may_read = tc_unread(t->in).size < LOOK_AHEAD / 2;

	do {
		const int64_t found = search_buffer(p);

		if (number == UNKNOWN && found != UNKNOWN)
			number = p->trace.graph_cpu = found;
		if (number != UNKNOWN && cpu_of(&p->trace, number)->has_task)
			return;
	} while (may_read && tc_unread(t->in).size < LOOK_AHEAD &&
		 tc_input_comes_within(t->in, (int)TC_MAX(deadline - time(NULL), 0) * 1000) &&
		 tc_read_more(t->in));

	/* Spans without a tid count as one thread, so only one nameless task can go without. */
	number = number == UNKNOWN ? p->trace.graph_cpu : number;
	cpu_of(&p->trace, number)->has_task = true;
	cpu_of(&p->trace, number)->tid = p->trace.has_nameless_task ? -1 - number : UNKNOWN;
	p->trace.has_nameless_task = true;
}

static struct task *task_on(struct parser *p, int64_t cpu)
{
	const struct header header = { .pid = UNKNOWN,
				       .tid = cpu_of(&p->trace, cpu)->tid,
				       .cpu = cpu };

	return task_of(p, &header);
}

/* A task that went nameless for too long gets its name, and takes its open calls along. */
static void name_late(struct parser *p, const struct header *from)
{
	task_of(p, from); /* so that neither of the two moves the other */
	struct task *const nameless = task_on(p, from->cpu), *const task = task_of(p, from);
	const struct calls calls = task->calls;

	if (calls.count || calls.cursor > nameless->calls.cursor)
		return;
	task->calls = nameless->calls;
	nameless->calls = calls;
}

static void change_task(struct parser *p, const struct header *from, const struct header *to)
{
	struct cpu *const cpu = cpu_of(&p->trace, from->cpu);

	if (cpu->has_task && cpu->tid < 0)
		name_late(p, from);
	cpu->has_task = true;
	cpu->tid = to->tid;
	task_of(p, to);
	p->trace.graph_cpu = from->cpu;
}

static bool continues_task_on(struct parser *p, int64_t cpu, const struct graph_line *line)
{
	return p->trace.cpus[cpu].has_task &&
	       next_level(&task_on(p, cpu)->calls) == line->level + (line->shape == GRAPH_EXIT);
}

/* Without a CPU column, only the indentation shows that another CPU's lines have resumed. */
static int64_t guess_cpu(struct parser *p, const struct graph_line *line)
{
	struct trace *const trace = &p->trace;

	if (line->shape == GRAPH_COMMENT || continues_task_on(p, trace->graph_cpu, line))
		return trace->graph_cpu;
	for (size_t cpu = 0; cpu < TC_MIN(trace->cpus_capacity, MAX_GUESSED_CPUS); cpu++)
		if (continues_task_on(p, (int64_t)cpu, line))
			return trace->graph_cpu = (int64_t)cpu;
	return trace->graph_cpu;
}

static struct task *find_task(struct parser *p, struct tc_str text, struct graph_line *line)
{
	struct header *const header = &line->header;
	const bool has_cpu = header->cpu != UNKNOWN;

	if (header->tid != UNKNOWN)
		return task_of(p, header);
	if (!cpu_of(&p->trace, has_cpu ? header->cpu : p->trace.graph_cpu)->has_task) {
		/* Reading on moves the line. */
		p->saved_line.size = 0;
		tc_put(&p->saved_line, text);
		parse_graph_line(tc_content(&p->saved_line), line);
		look_ahead(p, header->cpu);
	}
	const int64_t cpu = has_cpu ? header->cpu : guess_cpu(p, line);
	struct task *const task = task_on(p, cpu);

	header->tid = task->tid;
	header->comm = name_text(&task->comm);
	if (!task->tid)
		header->cpu = cpu;
	return task;
}

static bool is_rule(struct tc_str text)
{
	text = tc_trim(text);
	return tc_starts(text, TC_STR("----------")) && tc_ends(text, TC_STR("----------"));
}

/* With every column off, a line of a trace is much like a line of anything else. */
static bool is_credible(const struct trace *trace, const struct graph_line *line)
{
	return line->has_columns || trace->is_graph ||
	       (!trace->has_events && line->shape <= GRAPH_LEAF && !line->parameters.size);
}

bool read_graph_line(struct parser *p, struct tc_str text)
{
	struct trace *const trace = &p->trace;
	struct graph_line line;
	struct header from, to;

	if (!parse_graph_line(text, &line) || !is_credible(trace, &line)) {
		if (!parse_task_change(text, &from, &to))
			return (trace->is_graph || !trace->has_events) && is_rule(text);
		release_held_event(p);
		change_task(p, &from, &to);
		return true;
	}
	release_held_event(p);
	tc_mark_understood(p->tool.in);
	trace->is_graph = true;
	if (line.shape == GRAPH_INTERRUPT)
		return true;
	advance_time(p, line.header.ts);
	struct task *const task = find_task(p, text, &line);

	if (line.shape == GRAPH_COMMENT) {
		read_comment(p, &line.header, line.comment);
	} else if (p->wants_spans) {
		trace->lacks_durations |= line.shape != GRAPH_ENTRY && line.dur == UNKNOWN;
		pair_call(p, task, &line);
	}
	return true;
}
