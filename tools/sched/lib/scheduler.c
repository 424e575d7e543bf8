#include "scheduler.h"

void tc_start_scheduler(struct tc_scheduler *s, struct tc_tool *t)
{
	s->tool = t;
	s->name = tc_want(t, "name");
	s->host = tc_want(t, "host");
	s->source = tc_want(t, "source");
	s->process = tc_want(t, "process");
	s->pid = tc_want(t, "pid");
	s->tid = tc_want(t, "tid");
	s->cpu = tc_want(t, "cpu");
	s->flags = tc_want(t, "flags");
	s->body = tc_want(t, "body");
	s->prev_comm = tc_want(t, "args.prev_comm");
	s->prev_pid = tc_want(t, "args.prev_pid");
	s->prev_state = tc_want(t, "args.prev_state");
	s->next_comm = tc_want(t, "args.next_comm");
	s->next_pid = tc_want(t, "args.next_pid");
	s->woken_comm = tc_want(t, "args.comm");
	s->woken_pid = tc_want(t, "args.pid");
	s->iowait = tc_want(t, "args.iowait");
	s->io_wait = tc_want(t, "args.io_wait"); /* as Perfetto spells it */
	s->caller = tc_want(t, "args.caller");
}

void tc_scheduler_free(struct tc_scheduler *s)
{
	tc_tasks_free(&s->tasks);
	tc_intern_free(&s->traces);
	tc_buf_free(&s->latest_host);
	tc_buf_free(&s->latest_source);
}

uint32_t tc_trace_of(struct tc_scheduler *s, const struct tc_record *record)
{
	const struct tc_str host = tc_get(record, s->host), source = tc_get(record, s->source);
	struct tc_buf key = { 0 };

	if (s->traces.count && tc_equal_padded(host, tc_content(&s->latest_host)) &&
	    tc_equal_padded(source, tc_content(&s->latest_source)))
		return s->latest_trace;
	s->latest_host.size = s->latest_source.size = 0;
	tc_put(&s->latest_host, host);
	tc_put(&s->latest_source, source);
	tc_put_json(&key, TC_STR(",\"host\":"), host);
	tc_put_json(&key, TC_STR(",\"source\":"), source);
	s->latest_trace = tc_intern(&s->traces, tc_content(&key));
	tc_buf_free(&key);
	return s->latest_trace;
}

/* An event with a body but not the field was damaged in the trace, and is as good as lost. */
static bool has_field(struct tc_scheduler *s, const struct tc_record *record, uint32_t trace,
		      tc_field field)
{
	if (tc_has(record, field))
		return true;
	if (!tc_has(record, s->body) && !s->lacks_bodies)
		return tc_reject_field(s->tool, record, field, "there");
	s->damaged++;
	tc_note_loss(&s->tasks, trace);
	return false;
}

static void keep(struct tc_buf *buf, const struct tc_record *record, tc_field field)
{
	if (tc_has(record, field)) {
		buf->size = 0;
		tc_put(buf, tc_get(record, field));
	}
}

/* The task that a pair of fields names; NULL for the idle task, or if the event is of no use. */
static struct tc_task *named_task(struct tc_scheduler *s, const struct tc_record *record,
				  uint32_t trace, tc_field tid_field, tc_field comm_field)
{
	int64_t tid;

	if (!has_field(s, record, trace, tid_field) ||
	    !tc_need_int(s->tool, record, tid_field, &tid) || !tid)
		return NULL;
	struct tc_task *const task = tc_task_of(&s->tasks, trace, tid);

	keep(&task->comm, record, comm_field);
	return task;
}

static void read_switch(struct tc_scheduler *s, const struct tc_record *record, uint32_t trace,
			int64_t ts)
{
	s->switches++;
	if (!has_field(s, record, trace, s->prev_state) ||
	    !has_field(s, record, trace, s->next_pid))
		return;
	const int64_t cpu = tc_id_of(record, s->cpu);
	struct tc_task *task = named_task(s, record, trace, s->prev_pid, s->prev_comm);

	if (task && task->tid == tc_id_of(record, s->tid) && tc_has(record, s->pid)) {
		task->pid = tc_id_of(record, s->pid);
		task->process.size = 0;
		keep(&task->process, record, s->process);
	}
	if (task)
		tc_switch_out(&s->tasks, task, ts, cpu, tc_unquoted(tc_get(record, s->prev_state)));
	task = named_task(s, record, trace, s->next_pid, s->next_comm);
	tc_switch_in(&s->tasks, trace, task, ts, cpu);
}

/* In an interrupt the header names a bystander. The idle task wakes nobody outside of one. */
static struct tc_wake wake_of(const struct tc_scheduler *s, const struct tc_record *record,
			      int64_t ts)
{
	const struct tc_str flags = tc_unquoted(tc_get(record, s->flags));
	const int64_t tid = tc_id_of(record, s->tid);
	const bool has_context = flags.size > 2;

	if (!tid || (has_context && strchr("hHszZ", flags.at[2])))
		return (struct tc_wake){ ts, TC_UNTRACED, true };
	return (struct tc_wake){ ts, tid, has_context };
}

static void read_wake(struct tc_scheduler *s, const struct tc_record *record, uint32_t trace,
		      int64_t ts, struct tc_str name)
{
	struct tc_task *const task = named_task(s, record, trace, s->woken_pid, s->woken_comm);

	if (!task)
		return;
	if (TC_IS(name, "sched_wakeup_new"))
		task->created = ts;
	if (TC_IS(name, "sched_waking"))
		tc_start_waking(task, wake_of(s, record, ts));
	else
		tc_wake_up(&s->tasks, task, wake_of(s, record, ts));
}

static void read_new_task(struct tc_scheduler *s, const struct tc_record *record, uint32_t trace,
			  int64_t ts)
{
	const int64_t tid = tc_id_of(record, s->woken_pid);

	if (tid <= 0)
		return;
	struct tc_task *const task = tc_task_of(&s->tasks, trace, tid);

	tc_create_task(&s->tasks, task, wake_of(s, record, ts));
	keep(&task->comm, record, s->woken_comm);
}

static void read_mark(struct tc_scheduler *s, const struct tc_record *record, uint32_t trace,
		      bool is_io)
{
	struct tc_task *const task = named_task(s, record, trace, s->woken_pid, s->woken_comm);

	s->marks++;
	s->is_perfetto = tc_has(record, s->io_wait);
	if (task)
		tc_explain_wait(task, is_io, tc_get(record, s->caller));
}

static bool is_about_scheduling(struct tc_str name)
{
	return tc_starts(name, TC_STR("sched_")) || TC_IS(name, "lost") ||
	       TC_IS(name, "task_newtask");
}

void tc_schedule(struct tc_scheduler *s, const struct tc_record *event)
{
	if (is_about_scheduling(tc_unquoted(tc_get(event, s->name))))
		tc_schedule_in(s, event, tc_trace_of(s, event));
}

void tc_schedule_in(struct tc_scheduler *s, const struct tc_record *event, uint32_t trace)
{
	const struct tc_str name = tc_unquoted(tc_get(event, s->name));
	int64_t ts;

	if (!is_about_scheduling(name))
		return;
	const bool is_wake = TC_IS(name, "sched_waking") || TC_IS(name, "sched_wakeup") ||
			     TC_IS(name, "sched_wakeup_new");

	s->tasks.has_pids |= tc_has(event, s->pid);
	if (TC_IS(name, "lost"))
		tc_note_loss(&s->tasks, trace);
	else if (TC_IS(name, "sched_switch") && tc_need_time(s->tool, event, TC_TS, &ts))
		read_switch(s, event, trace, ts);
	else if (is_wake && tc_need_time(s->tool, event, TC_TS, &ts))
		read_wake(s, event, trace, ts, name);
	else if (TC_IS(name, "task_newtask") && tc_to_time(tc_get(event, TC_TS), &ts))
		read_new_task(s, event, trace, ts);
	else if (TC_IS(name, "sched_blocked_reason"))
		read_mark(s, event, trace,
			  tc_id_of(event, s->iowait) > 0 || tc_id_of(event, s->io_wait) > 0);
	else if (TC_IS(name, "sched_stat_iowait"))
		read_mark(s, event, trace, true);
}
