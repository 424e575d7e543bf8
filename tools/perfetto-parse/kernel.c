/* Replays the items of bundles.c, and follows which task runs on each CPU. */
#include "kernel.h"

#define CLONE_THREAD_FLAG 0x10000

enum {
	IRQS_OFF = 0x01,
	NEEDS_RESCHED = 0x04,
	IN_HARDIRQ = 0x08,
	IN_SOFTIRQ = 0x10,
	PREEMPT_RESCHED = 0x20,
	IN_NMI = 0x40,
	SOFTIRQS_OFF = 0x80,
};

static struct task *task_on(struct trace *trace, const struct event *event, int64_t tid)
{
	return tid ? task_at(&trace->tasks, tid, event->ts) : idle_task(&trace->tasks, event->cpu);
}

void write_event(struct trace *trace, const struct event *event, struct tc_str name)
{
	if (trace->is_malformed)
		return;
	write_record(trace,
		     &(struct record){
			     .kind = EVENT_RECORD,
			     .name = name,
			     .cat = TC_STR("ftrace"),
			     .start.ts = event->ts,
			     .task = event->task,
			     .pid = UNKNOWN,
			     .cpu = event->cpu == TC_NONE ? UNKNOWN : event->cpu,
			     .flags = { event->flags, event->flags[0] ? sizeof(event->flags) : 0 },
			     .body = tc_content(&trace->body),
			     .args = tc_content(&trace->args) });
}

static struct task *name_task(struct trace *trace, const struct event *event, uint32_t tid_field,
			      uint32_t comm_field)
{
	struct task *const task = task_on(trace, event, id_in(&event->fields, tid_field));

	if (text_in(&event->fields, comm_field).size)
		set_comm(task, text_in(&event->fields, comm_field));
	return task;
}

static void follow_birth(struct trace *trace, const struct event *event)
{
	struct task *const child = name_task(trace, event, TASK_PID, NEW_TASK_COMM);
	const bool is_thread = number_in(&event->fields, NEW_TASK_FLAGS) & CLONE_THREAD_FLAG;

	if (child->pid == UNKNOWN && child->tid)
		set_pid(child, is_thread ? event->task->pid : child->tid);
}

static void follow_tasks(struct trace *trace, struct event *event)
{
	if (event->id == SCHED_SWITCH) {
		struct cpu *const cpu = cpu_of(trace, event->cpu);

		if (has(&event->fields, PREV_COMM))
			event->task = name_task(trace, event, PREV_PID, PREV_COMM);
		cpu->running = name_task(trace, event, NEXT_PID, NEXT_COMM);
		cpu->priority = id_in(&event->fields, NEXT_PRIO);
	} else if (event->id == TASK_NEWTASK) {
		follow_birth(trace, event);
	} else if (event->id == TASK_RENAME && has(&event->fields, TASK_PID)) {
		name_task(trace, event, TASK_PID, RENAMED_COMM);
	}
}

static char letter_for(const char letters[4], uint64_t flags, uint64_t first, uint64_t second)
{
	return letters[(flags & first ? 1 : 0) + (flags & second ? 2 : 0)];
}

/* As the kernel prints them. Its further letters are counts that Perfetto does not record. */
static void take_flags(struct event *event, struct tc_str *item)
{
	uint64_t flags = take_varint(item);

	if (!flags--)
		return;
	event->flags[0] = letter_for(".dbD", flags, IRQS_OFF, SOFTIRQS_OFF);
	event->flags[1] = letter_for(".npN", flags, NEEDS_RESCHED, PREEMPT_RESCHED);
	event->flags[2] =
		letter_for(flags & IN_NMI ? "zZzZ" : ".hsH", flags, IN_HARDIRQ, IN_SOFTIRQ);
}

/* A compact event's own task is the one that the CPU's last switch brought in. */
static void unpack_switch(struct trace *trace, struct event *event, struct tc_str item)
{
	const struct cpu *const cpu = cpu_of(trace, event->cpu);

	event->id = SCHED_SWITCH;
	event->task = cpu->running;
	set_number(&event->fields, PREV_STATE, take_varint(&item));
	set_number(&event->fields, NEXT_PID, take_varint(&item));
	set_number(&event->fields, NEXT_PRIO, take_varint(&item));
	set_text(&event->fields, NEXT_COMM, text_of(trace, take_varint(&item)));
	if (!cpu->running)
		return;
	set_number(&event->fields, PREV_PID, (uint64_t)cpu->running->tid);
	set_number(&event->fields, PREV_PRIO, (uint64_t)cpu->priority);
}

static void unpack_waking(struct trace *trace, struct event *event, struct tc_str item)
{
	event->id = SCHED_WAKING;
	event->task = cpu_of(trace, event->cpu)->running;
	set_number(&event->fields, WOKEN_PID, take_varint(&item));
	set_number(&event->fields, WOKEN_CPU, take_varint(&item));
	set_number(&event->fields, WOKEN_PRIO, take_varint(&item));
	set_text(&event->fields, WOKEN_COMM, text_of(trace, take_varint(&item)));
	take_flags(event, &item);
}

static void unpack_event(struct trace *trace, struct event *event, struct tc_str item)
{
	event->task = task_on(trace, event, (int32_t)take_varint(&item));
	event->id = (uint32_t)take_varint(&item);
	take_flags(event, &item);
	event->symbol = text_of(trace, take_varint(&item));
	decode(&event->fields, item, &trace->is_malformed);
}

static void replay_loss(struct trace *trace, struct event *event, bool is_of_all_cpus)
{
	for (size_t i = 0; i < trace->cpu_capacity; i++)
		if (is_of_all_cpus || i == event->cpu)
			trace->cpus[i].running = NULL;
	trace->notices.counts[KERNEL_GAPS]++;
	abandon_slices(trace);
	if (is_of_all_cpus)
		event->cpu = TC_NONE;
	write_event(trace, event, TC_STR("lost"));
}

static void replay_event(struct trace *trace, const struct event *event)
{
	if (event->id == PRINT || event->type->marker) {
		replay_marker(trace, event);
	} else if (event->id == GENERIC || event->id >= FIRST_DESCRIBED_ID) {
		replay_generic(trace, event);
	} else if (trace->wants_events) {
		if (wants_details(trace))
			describe_fields(trace, event);
		write_event(trace, event, event->type->name);
	}
	pair_calls(trace, event);
}

void replay_kernel_item(struct trace *trace, enum item_type type, int64_t ts, struct tc_str item)
{
	struct event event;

	event.ts = ts;
	event.cpu = (uint32_t)take_varint(&item);
	event.task = NULL;
	event.symbol = TC_STR("");
	event.flags[0] = '\0';
	decode(&event.fields, TC_STR(""), &trace->is_malformed);
	trace->body.size = trace->args.size = 0;
	/* The kernel's buffer can hold events from before the recording. */
	if (ts < trace->tracing_start) {
		trace->notices.counts[BEFORE_START] += type != KERNEL_LOSS;
		return;
	}
	if (type == KERNEL_LOSS) {
		replay_loss(trace, &event, take_varint(&item));
		return;
	}
	(type == SWITCH ? unpack_switch :
	 type == WAKING ? unpack_waking :
			  unpack_event)(trace, &event, item);
	event.type = kernel_event(trace->events, event.id);
	follow_tasks(trace, &event);
	if (type == SWITCH && event.task)
		set_text(&event.fields, PREV_COMM,
			 event.task->comm.at ? tc_content(&event.task->comm) : text_of(trace, 0));
	if (ts < trace->all_cpus_start)
		trace->notices.counts[TOO_EARLY]++;
	else if (event.task)
		replay_event(trace, &event);
}
