/* Reads the events into a history of each thread, of which only the needed times are kept. */
#include "waits.h"

#define MAX_CPUS 10000
#define NEAR_PERIODS 3

static struct thread *thread_numbered(struct waits *w, size_t number)
{
	const size_t known = w->threads_capacity;

	TC_GROW(w->threads, w->threads_capacity, number + 1);
	for (size_t i = known; i < w->threads_capacity; i++)
		w->threads[i].blind_until = -FOREVER;
	return &w->threads[number];
}

static struct thread *thread_of_task(struct waits *w, const struct tc_task *task)
{
	return thread_numbered(w, number_of(w, task));
}

struct thread *thread_of(struct waits *w, uint32_t trace, int64_t tid)
{
	return thread_of_task(w, tc_task_of(&w->scheduler.tasks, trace, tid));
}

struct thread *active_thread(struct waits *w, const struct event *event)
{
	struct trace *const trace = &w->traces[event->trace];
	struct thread *const thread = thread_of(w, event->trace, event->tid);

	if (!thread->is_active) {
		thread->is_active = true;
		TC_GROW(trace->active, trace->active_capacity, trace->active_count + 1);
		trace->active[trace->active_count++] = (uint32_t)(thread - w->threads);
	}
	return thread;
}

struct thread *find_thread(const struct waits *w, uint32_t trace, int64_t tid)
{
	static struct thread stranger;
	const uint32_t number = tc_find_task(&w->scheduler.tasks, trace, tid);

	return number == TC_NONE ? &stranger : &w->threads[number];
}

struct period *add_period(const struct trace *trace, struct periods *list, int64_t start,
			  int64_t end)
{
	if (start >= trace->needed_until || end <= trace->needed_from)
		return NULL;
	if (list->count)
		start = TC_MAX(start, list->items[list->count - 1].end);
	if (start >= end)
		return NULL;
	TC_GROW(list->items, list->capacity, list->count + 1);
	list->items[list->count] = (struct period){ .start = start, .end = end };
	return &list->items[list->count++];
}

/* How many of the periods start at or before `ts`. */
static size_t count_started(struct periods *list, int64_t ts)
{
	const size_t near = TC_MIN(list->started, list->count);
	size_t low = near && list->items[near - 1].start <= ts ? near : 0, high = list->count;

	if (low + NEAR_PERIODS < high && list->items[low + NEAR_PERIODS].start > ts)
		high = low + NEAR_PERIODS;
	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (list->items[middle].start <= ts)
			low = middle + 1;
		else
			high = middle;
	}
	return list->started = low;
}

const struct period *period_at(struct periods *list, int64_t ts, int64_t *until)
{
	const size_t started = count_started(list, ts);

	if (started && list->items[started - 1].end > ts) {
		*until = TC_MIN(*until, list->items[started - 1].end);
		return &list->items[started - 1];
	}
	if (started < list->count)
		*until = TC_MIN(*until, list->items[started].start);
	return NULL;
}

text_id comm_before(struct thread *thread, int64_t ts)
{
	const size_t started = count_started(&thread->stints, ts - 1);

	return started ? thread->stints.items[started - 1].stint.comm : 0;
}

/* keep_text, for a text that is mostly the same as the one at `latest`. */
static text_id keep_again(struct waits *w, text_id *latest, struct tc_str text)
{
	if (!tc_equal_padded(text, text_of(w, *latest)))
		*latest = keep_text(w, text);
	return *latest;
}

text_id comm_of(struct waits *w, const struct tc_task *task)
{
	return keep_again(w, &thread_of_task(w, task)->comm, inside(tc_content(&task->comm)));
}

static void keep_stint(void *context, const struct tc_task *task, const struct tc_stint *stint)
{
	static const uint8_t states[] = { [TC_RUNNING] = RUNNING,
					  [TC_RUNNABLE] = RUNNABLE,
					  [TC_SLEEPING] = SLEEP,
					  [TC_BLOCKED] = BLOCKED };
	struct waits *const w = context;
	struct thread *const thread = thread_of_task(w, task);
	struct period *const period =
		add_period(&w->traces[task->trace], &thread->stints, stint->start, stint->end);

	if (w->writes_states && !stint->is_cut_off)
		tc_write_state(&w->intervals, task, stint);
	if (stint->state == TC_RUNNING && stint->end > stint->start)
		thread->running_time +=
			TC_MIN(stint->end - stint->start, FOREVER - thread->running_time);
	if (!period)
		return;
	period->stint = (struct stint){
		.comm = comm_of(w, task),
		.waking_time = (uint32_t)TC_MIN(TC_MAX(stint->end - stint->wake.ts, 0), UINT32_MAX),
		.state = stint->is_io ? IO : states[stint->state],
		.is_waker_sure = stint->wake.is_sure,
	};
	if (stint->state == TC_SLEEPING)
		period->stint.waker_tid = kernel_id(stint->wake.waker_tid);
	else
		period->stint.caller = keep_text(w, inside(stint->caller));
	if (kernel_id(task->pid)) {
		thread->pid = task->pid;
		keep_again(w, &thread->process, inside(tc_content(&task->process)));
	}
}

static void write_io_wait(void *context, const struct tc_task *task, const struct tc_io_wait *wait)
{
	tc_write_io_wait(&((struct waits *)context)->intervals, task, wait, true);
}

/* Gaps of several CPUs may overlap, and then become one. */
static void add_gap(struct trace *trace, int64_t start, int64_t end)
{
	struct periods *const gaps = &trace->gaps;

	if (start >= trace->needed_until || start >= end)
		return;
	for (; gaps->count && gaps->items[gaps->count - 1].end >= start; gaps->count--) {
		start = TC_MIN(start, gaps->items[gaps->count - 1].start);
		end = TC_MAX(end, gaps->items[gaps->count - 1].end);
	}
	add_period(trace, gaps, start, end);
}

/* What a CPU lost lies between its last event before the loss and its first one after. */
static void hear_from_cpu(struct trace *trace, struct cpu *cpu, int64_t ts)
{
	if (cpu->is_lost)
		add_gap(trace, cpu->has_events ? cpu->last_ts : trace->first_ts, ts);
	*cpu = (struct cpu){ .has_events = true, .last_ts = ts };
}

static void end_slices_and_calls(struct waits *w, struct trace *trace, int64_t ts)
{
	for (size_t i = 0; i < trace->active_count; i++) {
		struct thread *const thread = &w->threads[trace->active[i]];

		end_all_slices(w, trace, thread, ts);
		end_all_calls(trace, thread, ts);
		thread->is_active = false;
	}
	trace->active_count = trace->sent_count = 0;
}

static void read_marker(struct waits *w, const struct event *event)
{
	const struct tc_str phase = inside(tc_get(event->record, w->marker.phase));
	const struct tc_str name = inside(tc_get(event->record, w->marker.name));

	if (phase.size != 1)
		return;
	if (follows_launches(w))
		read_launch_marker(w, event, phase.at[0], name);
	if (!event->tid || (phase.at[0] != 'B' && phase.at[0] != 'E'))
		return;
	struct thread *const thread = active_thread(w, event);

	drop_failed_call(thread, event->ts);
	if (phase.at[0] == 'B')
		begin_slice(w, event, thread, name);
	else
		end_slice(w, event, thread);
}

static void advance_time(struct waits *w, struct trace *trace, int64_t ts)
{
	if (!trace->has_events) {
		trace->has_events = true;
		trace->first_ts = trace->last_ts = ts;
		trace->last_launch_end = -FOREVER;
		trace->needed_from = w->from.is_given ? time_of(trace, &w->from) : -FOREVER;
		trace->needed_until = w->to.is_given ? time_of(trace, &w->to) : FOREVER;
		if (follows_launches(w))
			trace->needed_until = -FOREVER;
	}
	trace->last_ts = TC_MAX(trace->last_ts, ts);
}

static struct cpu *cpu_of(struct trace *trace, int64_t number)
{
	if (number < 0 || number >= MAX_CPUS)
		return NULL;
	TC_GROW(trace->cpus, trace->cpus_capacity, (size_t)number + 1);
	return &trace->cpus[number];
}

/* An event without a time is of use only to tc_schedule. */
static bool read_time(struct waits *w, struct event *event)
{
	const struct tc_record *const record = event->record;

	if (!tc_has(record, TC_TS) || !tc_need_time(&w->tool, record, TC_TS, &event->ts))
		return false;
	return (event->ts > -FOREVER && event->ts < FOREVER) ||
	       tc_reject_field(&w->tool, record, TC_TS, "within 146 years");
}

void read_event(struct waits *w, const struct tc_record *record, uint32_t number)
{
	const struct tc_str name = inside(tc_get(record, w->scheduler.name));
	struct event event = { .record = record,
			       .trace = number,
			       .tid = kernel_id(tc_id_of(record, w->scheduler.tid)) };

	TC_GROW(w->traces, w->traces_capacity, number + (size_t)1);
	if (!read_time(w, &event)) {
		if (tc_ok(&w->tool))
			tc_schedule_in(&w->scheduler, record, number);
		return;
	}
	struct trace *const trace = &w->traces[event.trace];
	struct cpu *const cpu = cpu_of(trace, tc_id_of(record, w->scheduler.cpu));
	const bool is_loss = TC_IS(name, "lost");

	advance_time(w, trace, event.ts);
	if (cpu && is_loss)
		cpu->is_lost = true;
	else if (cpu)
		hear_from_cpu(trace, cpu, event.ts);
	if (is_loss)
		end_slices_and_calls(w, trace, event.ts);
	if (TC_IS(name, "tracing_mark_write"))
		read_marker(w, &event);
	else if (TC_IS(name, "binder_transaction") && event.tid)
		send_transaction(w, &event);
	else if (TC_IS(name, "binder_transaction_received") && event.tid)
		receive_transaction(w, &event);
	else if (TC_IS(name, "binder_return") && event.tid)
		read_binder_return(w, &event);
	else
		tc_schedule_in(&w->scheduler, record, number);
}

void start_history(struct waits *w)
{
	struct tc_tool *const t = &w->tool;

	w->scheduler.tasks.on_stint = keep_stint;
	w->scheduler.tasks.on_io_wait = w->writes_states ? write_io_wait : NULL;
	w->scheduler.tasks.context = w;
	w->scheduler.lacks_bodies = w->digest.is_wanted;
	w->intervals = (struct tc_intervals){ .scheduler = &w->scheduler,
					      .divert = w->digest.is_wanted ? sum_state : NULL,
					      .context = w };
	tc_start_scheduler(&w->scheduler, t);
	w->cat = tc_want(t, "cat");
	w->marker.comm = tc_want(t, "comm");
	w->marker.phase = tc_want(t, "args.phase");
	w->marker.name = tc_want(t, "args.name");
	w->marker.pid = tc_want(t, "args.pid");
	w->marker.cookie = tc_want(t, "args.cookie");
	w->binder.id[0] = tc_want(t, "args.transaction");
	w->binder.id[1] = tc_want(t, "args.debug_id");
	w->binder.server_pid[0] = tc_want(t, "args.dest_proc");
	w->binder.server_pid[1] = tc_want(t, "args.to_proc");
	w->binder.client_tid[0] = tc_want(t, "args.dest_thread");
	w->binder.client_tid[1] = tc_want(t, "args.to_thread");
	w->binder.reply = tc_want(t, "args.reply");
	w->binder.flags = tc_want(t, "args.flags");
	w->binder.command = tc_want(t, "args.cmd");
	TC_GROW(w->stacks, w->stacks_capacity, 1);
}

void finish_history(struct waits *w)
{
	struct tc_tasks *const tasks = &w->scheduler.tasks;

	thread_numbered(w, tasks->all.keys.count);
	for (uint32_t i = 0; i < tasks->all.keys.count; i++) {
		const struct trace *const trace = &w->traces[tasks->all.values[i].trace];

		tc_cut_off(tasks, &tasks->all.values[i], trace->last_ts);
		end_all_slices(w, trace, &w->threads[i], trace->last_ts);
		end_all_calls(trace, &w->threads[i], trace->last_ts);
	}
	for (uint32_t i = 0; i < w->scheduler.traces.count; i++)
		for (size_t cpu = 0; cpu < w->traces[i].cpus_capacity; cpu++)
			hear_from_cpu(&w->traces[i], &w->traces[i].cpus[cpu], w->traces[i].last_ts);
}

void free_history(struct waits *w)
{
	for (size_t i = 0; i < w->threads_capacity; i++) {
		struct thread *const thread = &w->threads[i];

		tc_free(thread->stints.items);
		tc_free(thread->stacks.items);
		tc_free(thread->calls.items);
		tc_free(thread->slices.items);
		tc_buf_free(&thread->slices.names);
		tc_free(thread->open_calls.items);
	}
	for (size_t i = 0; i < w->traces_capacity; i++) {
		tc_free(w->traces[i].cpus);
		tc_free(w->traces[i].gaps.items);
		tc_free(w->traces[i].active);
		tc_free(w->traces[i].launches);
		tc_free(w->traces[i].milestones);
		tc_free(w->traces[i].sent);
	}
	tc_free(w->threads);
	tc_free(w->traces);
	tc_free(w->stacks);
	tc_intern_free(&w->texts);
	tc_intern_free(&w->stack_keys);
	tc_scheduler_free(&w->scheduler);
}
