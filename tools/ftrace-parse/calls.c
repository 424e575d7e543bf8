/*
 * Turns function_graph's lines into spans that nest as the lines are indented.
 *
 * Durations are printed to the nanosecond, but times only to the microsecond, if at all. So a call
 * keeps its duration, or its children's if that is more, and its start is moved as little as will
 * make it fit. That takes the parent's duration: calls that have ended wait for the outermost, or
 * until there are MAX_WAITING of them.
 *
 * An interrupt that comes while the kernel enters or leaves a call is printed between the call's
 * braces, but at the call's own level: it becomes a sibling, and its time is taken off the call's.
 * Or it is printed just before the entry, one level deeper, and becomes the call's first child.
 */
#include "parser.h"

#define MAX_WAITING 1024

struct text_range {
	size_t start, name_size, size; /* a name, then args */
};

struct frame {
	int64_t level, start, cpu;
	uint32_t start_order;
	int64_t child_time;
	int64_t interrupt_time, resumed; /* of the interrupts at its own level, and their end */
	size_t first_waiting;		 /* the size of `ended` when it began */
	size_t last_child; /* an index in `ended` plus 1, as `previous` is; 0 for none */
	struct text_range text;
	/* A gap stands for the calls, up to `level`, whose entries are not in the trace. */
	bool is_gap;
	bool start_is_unsure; /* of a gap, or of a call whose entry followed its first children */
	int64_t earliest;     /* that it could then be */
};

struct call {
	int64_t start, dur, cpu;
	uint32_t start_order, end_order;
	int64_t earlier_siblings; /* their durations */
	int64_t free_until;	  /* the start of the child placed last */
	size_t previous;	  /* sibling */
	size_t parent;		  /* its index, which is higher; 0 while it is open */
	struct text_range text;
};

static int64_t add(struct parser *p, int64_t a, int64_t b)
{
	int64_t sum;

	if (!__builtin_add_overflow(a, b, &sum))
		return sum;
	tc_reject(&p->tool, "the calls up to here end later than 292 years");
	return INT64_MAX;
}

static struct frame *innermost(const struct calls *calls)
{
	return &calls->open[calls->count - 1];
}

int64_t next_level(const struct calls *calls)
{
	return calls->count ? innermost(calls)->level + 1 : 0;
}

static void write_call(struct parser *p, const struct task *task, const struct call *call,
		       const struct tc_buf *texts)
{
	const struct tc_str text = { texts->at + call->text.start, call->text.size };

	write_span(p, &(struct span){ .name = first(text, call->text.name_size),
				      .cat = PADDED("kernel"),
				      .comm = name_text(&task->comm),
				      .pid = task->calls.pid,
				      .tid = task->calls.tid,
				      .cpu = call->cpu,
				      .start = { call->start, call->start_order },
				      .end = { add(p, call->start, call->dur), call->end_order },
				      .args = after(text, call->text.name_size) });
}

/* Gives final starts to the open calls, and to the ended ones whose parents are open. */
static void place_outer_calls(struct parser *p, struct calls *calls)
{
	for (size_t i = 0; i <= calls->ended_count; i++) {
		for (;
		     calls->placed < calls->count && calls->open[calls->placed].first_waiting <= i;
		     calls->placed++) {
			struct frame *const frame = &calls->open[calls->placed];

			calls->cursor = frame->start = TC_MAX(frame->start, calls->cursor);
		}
		if (i < calls->ended_count && !calls->ended[i].parent) {
			struct call *const call = &calls->ended[i];

			call->start = TC_MAX(call->start, calls->cursor);
			calls->cursor = add(p, call->start, call->dur);
		}
	}
}

static void write_waiting(struct parser *p, struct task *task)
{
	struct calls *const calls = &task->calls;

	place_outer_calls(p, calls);
	for (size_t i = calls->ended_count; i-- && tc_ok(&p->tool);) {
		struct call *const call = &calls->ended[i];

		if (call->parent) {
			struct call *const parent = &calls->ended[call->parent];

			call->start = TC_MAX(call->start, parent->start + call->earlier_siblings);
			call->start = TC_MIN(call->start, parent->free_until - call->dur);
			parent->free_until = call->start;
		}
		call->free_until = call->start + call->dur;
	}
	for (size_t i = 0; i < calls->ended_count; i++)
		write_call(p, task, &calls->ended[i], &calls->ended_text);
	calls->ended_count = calls->ended_text.size = 0;
}

static void push(struct calls *calls, struct frame frame)
{
	TC_GROW(calls->open, calls->capacity, calls->count + 1);
	frame.start_order = calls->order;
	frame.first_waiting = calls->ended_count;
	frame.text.start = calls->open_text.size;
	calls->open[calls->count++] = frame;
}

/* Closes the innermost level, or a gap's levels from `level` on. */
static void pop(struct calls *calls, int64_t level)
{
	struct frame *const frame = innermost(calls);

	calls->open_text.size = frame->text.start;
	if (frame->is_gap && level > (calls->count > 1 ? frame[-1].level + 1 : 0)) {
		frame->level = level - 1;
		return;
	}
	calls->count--;
	calls->placed = TC_MIN(calls->placed, calls->count);
}

/* Makes `level` the next one: the indentation is trusted over any count of braces. */
static void move_to_level(struct parser *p, struct task *task, int64_t level, int64_t ts)
{
	struct calls *const calls = &task->calls;

	if (next_level(calls) == level)
		return;
	write_waiting(p, task);
	while (next_level(calls) > level) {
		p->trace.unpaired += !innermost(calls)->is_gap;
		pop(calls, level);
	}
	if (next_level(calls) < level) {
		push(calls, (struct frame){ .level = level - 1,
					    .start = TC_MAX(ts, calls->cursor),
					    .is_gap = true,
					    .start_is_unsure = true,
					    .earliest = calls->cursor });
		calls->placed = calls->count;
	}
}

void abandon_calls(struct parser *p, struct task *task)
{
	move_to_level(p, task, 0, UNKNOWN);
}

/* Its parameters, and a comment such as "<-vfs_read+0x12/0x160 ret=0x0" or "= 0x0". */
static void put_details(struct tc_buf *buf, const struct graph_line *line)
{
	struct tc_str comment = line->comment;
	struct args args;

	args.count = 0;
	if (line->parameters.size)
		add_pairs(&args, line->parameters);
	if (TAKE(&comment, "<-"))
		add_arg(&args,
			(struct arg){ .key = PADDED("caller"), .text = take_until(&comment, ' ') });
	const char *const equals = FIND(comment, "=");

	if (equals && !find_arg(&args, PADDED("ret"))->key.size) {
		struct tc_str digits = tc_trim(tc_between(equals + 1, end_of(comment)));
		struct arg result = guess_arg(PADDED("ret"), digits);

		if (tc_starts(digits, TC_STR("0x")) && take_hex(&digits, &result.number))
			result.type = ARG_SIGNED;
		add_arg(&args, result);
	}
	put_args(buf, &args, NULL);
}

static void enter(struct calls *calls, const struct graph_line *line)
{
	push(calls, (struct frame){ .level = line->level,
				    .start = TC_MAX(line->header.ts, 0),
				    .cpu = line->header.cpu,
				    .text.name_size = line->name.size });
	tc_put(&calls->open_text, line->name);
	put_details(&calls->open_text, line);
}

/* The innermost call, as far as the lines tell. Its text is at the end of `open_text`. */
static struct call ended_call(struct calls *calls, const struct graph_line *line)
{
	const struct frame *const frame = innermost(calls);
	struct call call = { .start = frame->start,
			     .dur = line->dur,
			     .start_order = frame->start_order,
			     .cpu = frame->is_gap ? line->header.cpu : frame->cpu,
			     .text = frame->text };

	if (frame->is_gap) {
		tc_put(&calls->open_text, line->name.size ? line->name : TC_STR("(unknown)"));
		call.text.name_size = calls->open_text.size - call.text.start;
	}
	if (line->shape == GRAPH_EXIT)
		put_details(&calls->open_text, line);
	call.text.size = calls->open_text.size - call.text.start;
	if (line->dur == UNKNOWN && line->header.ts != UNKNOWN)
		call.dur = line->header.ts - frame->start;
	call.dur = TC_MAX(call.dur, 0);
	return call;
}

/* For a call whose children are written already, so that it must be made to hold them. */
static void leave_placed(struct parser *p, struct task *task, const struct graph_line *line)
{
	struct calls *const calls = &task->calls;
	struct frame *const frame = innermost(calls);
	struct call call = ended_call(calls, line);

	if (frame->start_is_unsure && line->header.ts != UNKNOWN) {
		call.start = TC_MIN(call.start, line->header.ts - call.dur);
		frame->start = call.start = TC_MAX(call.start, frame->earliest);
	}
	call.dur = TC_MAX(call.dur, calls->cursor - call.start);
	call.end_order = calls->order += !call.dur;
	calls->cursor = add(p, call.start, call.dur);
	/* It began before events were lost. */
	if (frame->is_gap && p->trace.losses)
		p->trace.unpaired++;
	else
		write_call(p, task, &call, &calls->open_text);
	pop(calls, line->level);
}

/* Makes the call that has just ended at `level` a child of the open one above it, if any. */
static void adopt(struct parser *p, struct calls *calls, struct call *call, int64_t level)
{
	size_t depth = calls->count;

	if (depth > calls->placed && calls->open[depth - 1].level == level) {
		struct frame *const interrupted = &calls->open[--depth];

		interrupted->interrupt_time = add(p, interrupted->interrupt_time, call->dur);
		interrupted->resumed = add(p, call->start, call->dur);
	}
	if (depth > calls->placed) {
		struct frame *const parent = &calls->open[depth - 1];

		call->earlier_siblings = parent->child_time;
		call->previous = parent->last_child;
		parent->child_time = add(p, parent->child_time, call->dur);
		parent->last_child = calls->ended_count;
	}
}

static void leave_to_wait(struct parser *p, struct task *task, const struct graph_line *line)
{
	struct calls *const calls = &task->calls;
	const struct frame *const frame = innermost(calls);
	const size_t index = calls->ended_count++;
	struct call call = ended_call(calls, line);

	if (frame->interrupt_time < call.dur)
		call.dur -= frame->interrupt_time;
	call.dur = TC_MAX(call.dur, frame->child_time);
	call.end_order = calls->order += !call.dur;
	call.start = TC_MAX(call.start, frame->resumed);
	for (size_t child = frame->last_child; child; child = calls->ended[child - 1].previous)
		calls->ended[child - 1].parent = index;
	tc_put(&calls->ended_text, after(tc_content(&calls->open_text), call.text.start));
	call.text.start = calls->ended_text.size - call.text.size;
	pop(calls, line->level);
	adopt(p, calls, &call, line->level);
	TC_GROW(calls->ended, calls->ended_capacity, calls->ended_count);
	calls->ended[index] = call;
	if (calls->count == calls->placed || calls->ended_count == MAX_WAITING)
		write_waiting(p, task);
}

static void reach_entry(struct parser *p, struct task *task, const struct graph_line *line)
{
	struct calls *const calls = &task->calls;
	const struct frame *const same =
		next_level(calls) == line->level + 1 ? innermost(calls) : NULL;
	const struct frame gap = same && same->is_gap ? *same : (struct frame){ 0 };
	/* Interrupts do not interrupt each other. */
	const bool interrupts =
		same && !same->is_gap && (calls->count == 1 || same[-1].level != line->level);

	if (!interrupts)
		move_to_level(p, task, line->level, line->header.ts);
	enter(calls, line);
	if (gap.is_gap) {
		innermost(calls)->start = gap.start;
		innermost(calls)->start_is_unsure = true;
		innermost(calls)->earliest = gap.earliest;
		calls->placed = calls->count;
	}
}

/* Whether an exit names another function than the entry at its level. */
static bool is_other_call(const struct calls *calls, const struct graph_line *line)
{
	const struct frame *const frame = innermost(calls);
	if (frame->is_gap || !line->name.size)
		return false;
	return !tc_equal(line->name, (struct tc_str){ calls->open_text.at + frame->text.start,
						      frame->text.name_size });
}

static void reach_exit(struct parser *p, struct task *task, const struct graph_line *line)
{
	move_to_level(p, task, line->level + 1, line->header.ts);
	if (is_other_call(&task->calls, line)) {
		move_to_level(p, task, line->level, line->header.ts);
		move_to_level(p, task, line->level + 1, line->header.ts);
	}
}

void pair_call(struct parser *p, struct task *task, const struct graph_line *line)
{
	struct calls *const calls = &task->calls;
	const int64_t ts = line->header.ts;

	if (ts != UNKNOWN && ts < calls->last_ts && line->shape != GRAPH_EXIT && !line->level) {
		/* Time has gone back, as in joined files: what was placed is out of the way. */
		abandon_calls(p, task);
		calls->cursor = 0;
	}
	calls->last_ts = ts;
	if (!calls->count) {
		calls->pid = task->pid;
		calls->tid = task->tid;
		calls->order = ts > calls->cursor ? 0 : calls->order;
	}
	if (line->shape == GRAPH_EXIT)
		reach_exit(p, task, line);
	else
		reach_entry(p, task, line);
	if (line->shape == GRAPH_ENTRY)
		return;
	if (calls->count == calls->placed)
		leave_placed(p, task, line);
	else
		leave_to_wait(p, task, line);
}
