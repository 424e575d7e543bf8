/* Finds atrace markers in the events that carry them, and pairs them with parsers/lib/markers.h. */
#include "parser.h"

#define MARKER "tracing_mark_write"

/* The bits of `flag` in the event that Android kernels call 0, and Perfetto calls zero. */
enum { ZERO_BEGIN = 1, ZERO_END = 2 };

void parse_marker(struct tc_str text, struct event *event)
{
	event->type = EVENT_MARKER;
	event->name = PADDED(MARKER);
	event->body = text;
	if (tc_parse_marker(text, &event->marker))
		return;
	event->marker.phase = 0;
	event->may_continue = !TAKE(&text, CLOCK_NOTE ": ");
	if (FIND(text, "="))
		add_pairs(&event->args, text);
}

static bool is_marker(struct tc_str text)
{
	struct tc_marker marker;

	return tc_parse_marker(text, &marker);
}

/* Drivers write markers through functions and events with names such as sde_tracing_mark_write. */
static bool writes_markers(struct tc_str name)
{
	return FIND(name, MARKER);
}

/* "ip=WRITER buf=TEXT", from trace-cmd -R or the option `fields`; or "WRITER: TEXT"; or "TEXT". */
void parse_print(struct event *event)
{
	struct tc_str rest = event->body;
	const char *const buf = TAKE(&rest, "ip=") ? FIND(rest, " buf=") : NULL;
	const struct tc_str writer = take_kernel_symbol(&rest).name;

	if (buf)
		rest = tc_between(buf + strlen(" buf="), end_of(rest));
	else if (!TAKE(&rest, ":"))
		rest = event->body;
	take_blanks(&rest);
	if (tc_starts(event->body, TC_STR("buf=")) || (buf && buf[-1] == ')' && !rest.size)) {
		event->type = EVENT_GARBLED_BY_FIELDS;
	} else if (TC_IS(writer, MARKER) || is_marker(rest)) {
		parse_marker(rest, event);
	} else {
		add_pairs(&event->args, event->body);
		event->may_continue = true;
	}
}

/* Where a printer does not know a driver's event, it gives the marker as separate fields. */
static void make_marker(struct event *event)
{
	const struct args *const args = &event->args;
	const struct arg *const name = find_arg(args, PADDED("name"));
	const int64_t flag = arg_number(args, PADDED("flag"), 0);
	const int64_t begins = arg_number(args, PADDED("trace_begin"), UNKNOWN);
	const int64_t letter =
		arg_number(args, PADDED("type"), arg_number(args, PADDED("trace_type"), 0));

	event->marker = (struct tc_marker){
		.pid = arg_number(args, PADDED("pid"), TC_NO_PID),
		.name = (name->key.size ? name : find_arg(args, PADDED("trace_name")))->text,
	};
	if (letter ? letter == 'B' : flag & ZERO_BEGIN || begins > 0)
		event->marker.phase = 'B';
	else if (letter ? letter == 'E' : flag & ZERO_END || begins == 0)
		event->marker.phase = 'E';
	if (event->marker.phase)
		event->type = EVENT_MARKER;
}

bool parse_marker_event(struct event *event)
{
	const bool is_usual = TC_IS(event->name, MARKER) || TC_IS(event->name, "0");
	const bool is_drivers = TC_IS(event->name, "zero") || writes_markers(event->name);

	if (is_usual || (is_drivers && is_marker(event->body))) {
		/* traceconv puts no blank before a driver's marker, and a value of 0 after it. */
		const bool has_value = event->body.at[-1] == ':' && event->body.at[0] == 'B';

		parse_marker(event->body, event);
		if (has_value && event->marker.phase)
			TAKE_END(&event->marker.name, "|0");
	} else if (is_drivers) {
		event->may_continue = !add_pairs(&event->args, event->body);
		make_marker(event);
	}
	return is_usual || is_drivers;
}

static void write_slice(struct parser *p, const struct tc_slice *slice, bool is_async)
{
	const struct kept_of_markers *const kept = &p->kept_of_markers;
	const bool has_track = tc_starts(slice->args, TC_STR(",\"track\":"));

	write_span(p, &(struct span){ .is_async = is_async,
				      .name = slice->name,
				      .cat = PADDED("atrace"),
				      .comm = slice->comm,
				      .pid = slice->pid,
				      .tid = slice->tid,
				      .cpu = slice->cpu,
				      .start = slice->start,
				      .end = slice->end,
				      .args = slice->args,
				      .keeps_args = kept->cookie && (kept->track || !has_track) });
}

static void begin_slice(struct task *task, const struct header *header,
			const struct tc_marker *marker)
{
	if (header->pid == UNKNOWN && marker->pid > 0 && !task->slices.count && task->tid)
		task->pid = marker->pid;
	tc_begin_slice(&task->slices, marker, header->ts, header->cpu);
}

static void end_slice(struct parser *p, struct task *task, int64_t ts)
{
	struct tc_slice slice;

	if (!tc_end_slice(&task->slices, ts, &slice)) {
		p->trace.unpaired++;
		return;
	}
	slice.comm = name_text(&task->comm);
	slice.pid = task->pid;
	slice.tid = task->tid;
	write_slice(p, &slice, false);
}

static void end_async(struct parser *p, const struct tc_marker *marker, int64_t ts)
{
	struct tc_slice slice;

	if (tc_end_async(&p->trace.asyncs, marker, ts, &slice))
		write_slice(p, &slice, true);
	else
		p->trace.unpaired++;
}

void abandon_asyncs(struct trace *trace)
{
	trace->unpaired += trace->asyncs.open.used_count;
	tc_asyncs_free(&trace->asyncs);
}

void pair_marker(struct parser *p, const struct event *event)
{
	const struct header *const header = &event->header;
	const struct tc_marker *const marker = &event->marker;
	struct task *const task = task_of(p, header);

	note_marker_in_syscall(task);
	if (marker->phase == 'B')
		begin_slice(task, header, marker);
	else if (marker->phase == 'E')
		end_slice(p, task, header->ts);
	else if (marker->phase == 'S' || marker->phase == 'G')
		tc_begin_async(&p->trace.asyncs, marker, header->ts, header->tid, header->cpu,
			       header->comm);
	else if (marker->phase == 'F' || marker->phase == 'H')
		end_async(p, marker, header->ts);
}
