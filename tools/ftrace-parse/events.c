/* Gathers an event from its lines, writes it, and hands it on to be paired. */
#include "parser.h"

/* The kernel prints an event from one page, and a stack of a few hundred frames at most. */
#define MAX_CONTINUED_BODY 4096
#define MAX_STACK_TEXT ((size_t)1 << 20)
#define NO_FRAMES ((struct tc_str){ 0 })

/* A stack follows the event that it belongs to on its CPU, though not always on the next line. */
static void link_on_cpu(struct trace *trace, struct event *event)
{
	struct cpu *const cpu = cpu_of(trace, event->header.cpu);

	if (event->type != EVENT_STACK) {
		set_name(&cpu->event, event->name);
		cpu->event_ts = event->header.ts;
	} else if (cpu->event.is_known) {
		add_arg(&event->args,
			(struct arg){ .key = PADDED("event"), .text = name_text(&cpu->event) });
		if (cpu->event_ts != UNKNOWN)
			add_arg(&event->args, (struct arg){ .key = PADDED("event_ts"),
							    .number = (uint64_t)cpu->event_ts,
							    .type = ARG_TIME });
	}
}

static void finish_event(struct parser *p, struct tc_str frames)
{
	struct event *const event = &p->event;

	if (event->header.cpu != UNKNOWN)
		link_on_cpu(&p->trace, event);
	if (p->wants_events)
		write_event(p, event, frames);
	if (!p->wants_spans || event->header.ts == UNKNOWN)
		return;
	if (event->type == EVENT_MARKER)
		pair_marker(p, event);
	else if (event->type == EVENT_SYSCALL_ENTRY || event->type == EVENT_SYSCALL_EXIT)
		pair_syscall(p, event);
}

static void hold(struct parser *p, struct tc_str text, bool is_comment)
{
	struct held_event *const held = &p->trace.held;

	held->is_held = true;
	held->is_stack = p->event.type == EVENT_STACK;
	held->is_comment = is_comment;
	held->header = p->event.header;
	held->header.json.size = 0;
	set_name(&held->comm, held->header.comm);
	set_name(&held->buffer, held->header.buffer);
	set_name(&held->flags, held->header.flags);
	held->text.size = 0;
	tc_put(&held->text, text);
}

void release_held_event(struct parser *p)
{
	struct held_event *const held = &p->trace.held;
	struct tc_str text = tc_content(&held->text), frames = NO_FRAMES;

	if (!held->is_held)
		return;
	held->is_held = false;
	if (held->is_stack) {
		frames = text;
		text = take_until(&frames, '\n');
	}
	p->event.header = held->header;
	p->event.header.comm = name_text(&held->comm);
	p->event.header.buffer = name_text(&held->buffer);
	p->event.header.flags = name_text(&held->flags);
	parse_event_text(&p->forms, text, held->is_comment, &p->event);
	finish_event(p, frames);
}

/* " => schedule", or trace-cmd's "=> schedule (ffffffff81a2b3c4)". */
static bool take_frame(struct tc_str *line)
{
	take_blanks(line);
	if (!TAKE(line, "=> "))
		return false;
	*line = tc_trim(*line);
	const char *const address = tc_ends(*line, TC_STR(")")) ? FIND(*line, " (") : NULL;

	if (address)
		*line = tc_between(line->at, address);
	return true;
}

bool continue_held_event(struct parser *p, struct tc_str line)
{
	struct held_event *const held = &p->trace.held;
	const size_t limit = held->is_stack ? MAX_STACK_TEXT : MAX_CONTINUED_BODY;

	if (!held->is_held || held->text.size + line.size > limit)
		return false;
	const bool is_last = held->is_comment && TAKE_END(&line, " */");
	/* An event's line starts with its padding. */
	const bool is_cut_header = tc_line_is_cut(p->tool.in) && tc_starts(line, TC_STR(" "));

	if (line.size) {
		if (held->is_stack ? !take_frame(&line) : is_damaged_event(line) || is_cut_header)
			return false;
		tc_put_char(&held->text, '\n');
		tc_put(&held->text, line);
	}
	if (is_last)
		release_held_event(p);
	return true;
}

void read_comment(struct parser *p, const struct header *header, struct tc_str text)
{
	const bool is_closed = TAKE_END(&text, "*/");

	if (is_closed)
		TAKE_END(&text, " ");
	p->event.header = *header;
	parse_event_text(&p->forms, text, true, &p->event);
	if (is_closed)
		finish_event(p, NO_FRAMES);
	else
		hold(p, text, true);
}

static void read_graph_event(struct parser *p, const struct header *header)
{
	struct graph_line line;

	if (!parse_graph_call(p->event.body, &line) || line.shape > GRAPH_EXIT) {
		tc_skip(&p->tool, "not a call as function_graph prints one");
		return;
	}
	line.header = *header;
	if (p->wants_spans)
		pair_call(p, task_of(p, header), &line);
}

void read_event(struct parser *p, const struct header *header, struct tc_str text)
{
	struct event *const event = &p->event;

	advance_time(p, header->ts);
	event->header = *header;
	recall_event_text(p, text);
	if (!text.size || is_cut_event(p)) {
		tc_skip(&p->tool, "the event is cut short");
		return;
	}
	tc_mark_understood(p->tool.in);
	p->trace.has_events = true;
	if (event->type == EVENT_GARBLED_BY_FIELDS) {
		tc_reject(
			&p->tool,
			"the trace option fields has spoilt the text of this marker; echo 0 > options/fields, and read the trace again");
		return;
	}
	p->trace.has_misshapen_events |= event->is_misshapen;
	p->trace.has_functions |= event->type == EVENT_FUNCTION;
	if (event->type == EVENT_GRAPH)
		read_graph_event(p, header);
	else if (event->may_continue)
		hold(p, text, false);
	else
		finish_event(p, NO_FRAMES);
}
