/* Pairs the begins and ends of markers, system calls and the kernel's own work. */
#include "kernel.h"

enum { PRINT_TEXT = 2 };
enum { BEGINS = 1, ENDS = 2, COUNTS = 4 };
enum { SYSCALL_NUMBER = 1, SYSCALL_RESULT = 2 };

static void list_as_pairing(struct tasks *tasks, struct task *task)
{
	if (task->is_listed)
		return;
	if (tasks->pairing_count == tasks->pairing_capacity)
		tasks->pairing = tc_grow((void *)tasks->pairing, &tasks->pairing_capacity,
					 tasks->pairing_count + 1, sizeof(struct task *));
	tasks->pairing[tasks->pairing_count++] = task;
	task->is_listed = true;
}

void abandon_slices(struct trace *trace)
{
	uint64_t *const unpaired = &trace->notices.counts[UNPAIRED];

	while (trace->tasks.pairing_count) {
		struct task *const task = trace->tasks.pairing[--trace->tasks.pairing_count];

		*unpaired += task->slices.count + task->kernel_calls.count;
		tc_slices_free(&task->kernel_calls);
		tc_slices_free(&task->slices);
		task->syscall.is_open = task->is_listed = false;
	}
	*unpaired += trace->asyncs.open.used_count;
	tc_asyncs_free(&trace->asyncs);
}

/* Spells a driver's marker as an app would have. */
static void spell_marker(struct tc_buf *text, const struct event *event)
{
	const struct marker_fields *const layout = event->type->marker;
	const struct message *const fields = &event->fields;
	const uint64_t flags = layout->flags ? number_in(fields, layout->flags) : 0;
	char letter = (char)(layout->letter ? number_in(fields, layout->letter) : 0);

	if (layout->flags)
		letter = (char)(flags & BEGINS ? 'B' :
				flags & ENDS   ? 'E' :
				flags & COUNTS ? 'C' :
						 '?');
	else if (!letter)
		letter = layout->begins && number_in(fields, layout->begins) ? 'B' : 'E';
	tc_put_char(text, letter);
	tc_put_char(text, '|');
	tc_put_int(text, id_in(fields, layout->pid));
	if (letter == 'E')
		return;
	tc_put_char(text, '|');
	tc_put(text, text_in(fields, layout->name));
	if (letter != 'B' && layout->value) {
		tc_put_char(text, '|');
		tc_put_int(text, signed_in(fields, layout->value));
	}
}

static void write_slice(struct trace *trace, enum record_kind kind, const struct tc_slice *slice,
			struct task *task)
{
	write_record(trace, &(struct record){ .kind = kind,
					      .name = slice->name,
					      .cat = TC_STR("atrace"),
					      .start = slice->start,
					      .end = slice->end,
					      .task = task,
					      .pid = slice->pid,
					      .cpu = slice->cpu,
					      .args = slice->args });
}

/* An async belongs to the process that it names, perhaps not that of the thread that began it. */
static struct task *owner_of(struct trace *trace, const struct tc_slice *async)
{
	struct task *const task = task_at(&trace->tasks, async->tid, async->end.ts);

	return task->pid == async->pid ? task : NULL;
}

static void pair_marker(struct trace *trace, const struct event *event,
			const struct tc_marker *marker)
{
	struct task *const task = event->task;
	const bool ends_async = marker->phase == 'F' || marker->phase == 'H';
	struct tc_slice slice;

	if (marker->phase == 'B') {
		list_as_pairing(&trace->tasks, task);
		tc_begin_slice(&task->slices, marker, event->ts, event->cpu);
	} else if (marker->phase == 'S' || marker->phase == 'G') {
		tc_begin_async(&trace->asyncs, marker, event->ts, task->tid, event->cpu,
			       (struct tc_str){ 0 });
	} else if (marker->phase == 'E' && tc_end_slice(&task->slices, event->ts, &slice)) {
		write_slice(trace, SPAN, &slice, task);
	} else if (ends_async && tc_end_async(&trace->asyncs, marker, event->ts, &slice)) {
		write_slice(trace, ASYNC, &slice, owner_of(trace, &slice));
	} else {
		trace->notices.counts[UNPAIRED] += ends_async || marker->phase == 'E';
	}
}

void replay_marker(struct trace *trace, const struct event *event)
{
	struct tc_buf *const text = &trace->body;
	struct task *const task = event->task;
	struct tc_marker marker;

	if (event->id == PRINT)
		tc_put(text, text_in(&event->fields, PRINT_TEXT));
	else
		spell_marker(text, event);
	while (text->size && (text->at[text->size - 1] == '\n' || !text->at[text->size - 1]))
		text->size--;
	const bool is_marker = text->size && tc_parse_marker(tc_content(text), &marker);

	/* A driver's pid may be a tid. */
	if (is_marker && event->id == PRINT && marker.phase == 'B' && marker.pid > 0 &&
	    task->pid == UNKNOWN && !task->slices.count && task->tid)
		set_pid(task, marker.pid);
	if (is_marker && trace->wants_events)
		tc_put_marker(&trace->args, &marker);
	write_event(trace, event, event->type->name);
	/* The write that carries a marker would cross the slice's edge, and is only the tracer's
	 * cost. */
	if (event->id == PRINT)
		task->syscall.is_open = false;
	if (is_marker)
		pair_marker(trace, event, &marker);
}

static void pair_syscall(struct trace *trace, const struct event *event)
{
	struct task *const task = event->task;
	struct syscall *const call = &task->syscall;
	const int64_t number = signed_in(&event->fields, SYSCALL_NUMBER);

	if (event->id == SYS_ENTER) {
		list_as_pairing(&trace->tasks, task);
		*call = (struct syscall){ true, number, event->cpu,
					  tc_start_moment(&task->slices.latest, event->ts) };
		return;
	}
	/* A call that replaces the registers, as rt_sigreturn does, ends as number -1. */
	if (call->is_open && (number == call->number || number == -1)) {
		trace->body.size = trace->args.size = 0;
		TC_PUT(&trace->body, "syscall_");
		tc_put_int(&trace->body, call->number);
		TC_PUT(&trace->args, ",\"ret\":");
		tc_put_int(&trace->args, signed_in(&event->fields, SYSCALL_RESULT));
		write_record(trace,
			     &(struct record){ .name = tc_content(&trace->body),
					       .cat = TC_STR("syscall"),
					       .start = call->start,
					       .end = tc_end_moment(&task->slices.latest,
								    call->start.ts, event->ts),
					       .task = task,
					       .cpu = call->cpu,
					       .args = tc_content(&trace->args) });
	}
	call->is_open = false;
}

static void begin_kernel_call(struct trace *trace, const struct event *event, struct tc_str name)
{
	struct task *const task = event->task;

	list_as_pairing(&trace->tasks, task);
	task->kernel_calls.latest = task->slices.latest;
	tc_begin_slice(&task->kernel_calls, &(struct tc_marker){ .name = name }, event->ts,
		       event->cpu);
}

static void end_kernel_call(struct trace *trace, const struct event *event)
{
	struct task *const task = event->task;
	struct tc_slice slice;

	task->kernel_calls.latest = task->slices.latest;
	if (!tc_end_slice(&task->kernel_calls, event->ts, &slice)) {
		trace->notices.counts[UNPAIRED]++;
		return;
	}
	task->slices.latest = task->kernel_calls.latest;
	write_record(trace, &(struct record){ .name = slice.name,
					      .cat = TC_STR("kernel"),
					      .start = slice.start,
					      .end = slice.end,
					      .task = task,
					      .cpu = slice.cpu });
}

void pair_calls(struct trace *trace, const struct event *event)
{
	switch (event->id) {
	case SYS_ENTER:
	case SYS_EXIT:
		pair_syscall(trace, event);
		break;
	case WORK_START:
	case FUNCTION_ENTRY:
		begin_kernel_call(trace, event,
				  event->symbol.size ? event->symbol : TC_STR("[unknown]"));
		break;
	case RECLAIM_BEGIN:
		begin_kernel_call(trace, event, TC_STR("mm_vmscan_direct_reclaim"));
		break;
	case FENCE_WAIT_START:
		begin_kernel_call(trace, event, TC_STR("dma_fence_wait"));
		break;
	case WORK_END:
	case FUNCTION_EXIT:
	case RECLAIM_END:
	case FENCE_WAIT_END:
		end_kernel_call(trace, event);
		break;
	default:
		break;
	}
}
