/* tc-sched: turns scheduler events into each task's states. Holds one entry for each task. */
#include "scheduler.h"

#include <inttypes.h>
#include <stdlib.h>

struct reader {
	struct sched sched;
	tc_field name, host, source, process, pid, tid, cpu, flags, body;
	tc_field prev_comm, prev_pid, prev_state, next_comm, next_pid;
	tc_field woken_comm, woken_pid, iowait, io_wait, caller;
	bool quiet, all, only_iowait;
	uint64_t records, switches, reasons, damaged;
};

static void want_fields(struct reader *r)
{
	struct tc_tool *const t = &r->sched.tool;

	r->name = tc_want(t, "name");
	r->host = tc_want(t, "host");
	r->source = tc_want(t, "source");
	r->process = tc_want(t, "process");
	r->pid = tc_want(t, "pid");
	r->tid = tc_want(t, "tid");
	r->cpu = tc_want(t, "cpu");
	r->flags = tc_want(t, "flags");
	r->body = tc_want(t, "body");
	r->prev_comm = tc_want(t, "args.prev_comm");
	r->prev_pid = tc_want(t, "args.prev_pid");
	r->prev_state = tc_want(t, "args.prev_state");
	r->next_comm = tc_want(t, "args.next_comm");
	r->next_pid = tc_want(t, "args.next_pid");
	r->woken_comm = tc_want(t, "args.comm");
	r->woken_pid = tc_want(t, "args.pid");
	r->iowait = tc_want(t, "args.iowait");
	r->io_wait = tc_want(t, "args.io_wait"); /* as Perfetto spells it */
	r->caller = tc_want(t, "args.caller");
}

static uint32_t trace_of(struct reader *r, const struct tc_record *record)
{
	struct sched *const s = &r->sched;

	s->trace_key.size = 0;
	if (tc_has(record, r->host)) {
		TC_PUT(&s->trace_key, ",\"host\":");
		tc_put(&s->trace_key, tc_get(record, r->host));
	}
	if (tc_has(record, r->source)) {
		TC_PUT(&s->trace_key, ",\"source\":");
		tc_put(&s->trace_key, tc_get(record, r->source));
	}
	const uint32_t trace = tc_intern(&s->traces, tc_content(&s->trace_key));

	TC_GROW(s->epochs, s->epochs_capacity, trace + (size_t)1);
	return trace;
}

static int64_t id_of(const struct tc_record *record, tc_field field)
{
	int64_t id;

	return tc_to_int(tc_get(record, field), &id) ? id : UNKNOWN;
}

/* An event with a body but not the field was damaged in the trace, and is as good as lost. */
static bool has_field(struct reader *r, const struct tc_record *record, uint32_t trace,
		      tc_field field)
{
	if (tc_has(record, field))
		return true;
	if (!tc_has(record, r->body))
		return tc_reject_field(&r->sched.tool, record, field, "there");
	r->damaged++;
	r->sched.epochs[trace]++;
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
static struct task *named_task(struct reader *r, const struct tc_record *record, uint32_t trace,
			       tc_field tid_field, tc_field comm_field)
{
	int64_t tid;

	if (!has_field(r, record, trace, tid_field) ||
	    !tc_need_int(&r->sched.tool, record, tid_field, &tid) || !tid)
		return NULL;
	struct task *const task = task_of(&r->sched, trace, tid);

	keep(&task->comm, record, comm_field);
	return task;
}

static void read_switch(struct reader *r, const struct tc_record *record, uint32_t trace,
			int64_t ts)
{
	r->switches++;
	if (!has_field(r, record, trace, r->prev_state) ||
	    !has_field(r, record, trace, r->next_pid))
		return;
	struct task *task = named_task(r, record, trace, r->prev_pid, r->prev_comm);

	if (task && task->tid == id_of(record, r->tid) && tc_has(record, r->pid)) {
		task->pid = id_of(record, r->pid);
		task->process.size = 0;
		keep(&task->process, record, r->process);
	}
	if (task)
		switch_out(&r->sched, task, ts, tc_unquoted(tc_get(record, r->prev_state)));
	task = named_task(r, record, trace, r->next_pid, r->next_comm);
	if (task)
		switch_in(&r->sched, task, ts, id_of(record, r->cpu));
}

/* In an interrupt the header names a bystander. The idle task wakes nobody outside of one. */
static int64_t waker_of(const struct reader *r, const struct tc_record *record)
{
	const struct tc_str flags = tc_unquoted(tc_get(record, r->flags));
	const int64_t tid = id_of(record, r->tid);

	return !tid || (flags.size > 2 && strchr("hHszZ", flags.at[2])) ? UNKNOWN : tid;
}

static void read_wake(struct reader *r, const struct tc_record *record, uint32_t trace, int64_t ts,
		      bool is_complete)
{
	struct task *const task = named_task(r, record, trace, r->woken_pid, r->woken_comm);
	const struct wake wake = { ts, waker_of(r, record) };

	if (task && is_complete)
		wake_up(&r->sched, task, wake);
	else if (task)
		start_waking(task, wake);
}

/* The tid may be that of a task whose exit is not in the trace. */
static void read_new_task(struct reader *r, const struct tc_record *record, uint32_t trace,
			  int64_t ts)
{
	const int64_t tid = id_of(record, r->woken_pid);

	if (tid <= 0)
		return;
	struct task *const task = task_of(&r->sched, trace, tid);

	lose_track(&r->sched, task);
	task->pid = UNKNOWN;
	task->process.size = 0;
	keep(&task->comm, record, r->woken_comm);
	start_waking(task, (struct wake){ ts, waker_of(r, record) });
}

static void read_reason(struct reader *r, const struct tc_record *record, uint32_t trace,
			bool is_io)
{
	struct task *const task = named_task(r, record, trace, r->woken_pid, r->woken_comm);

	r->reasons++;
	r->sched.is_perfetto = tc_has(record, r->io_wait);
	if (task)
		explain_wait(task, is_io, tc_get(record, r->caller));
}

static void read_event(struct reader *r, const struct tc_record *record)
{
	const struct tc_str name = tc_unquoted(tc_get(record, r->name));
	struct tc_tool *const t = &r->sched.tool;
	int64_t ts;

	if (!tc_starts(name, TC_STR("sched_")) && !TC_IS(name, "lost") &&
	    !TC_IS(name, "task_newtask"))
		return;
	const uint32_t trace = trace_of(r, record);
	const bool is_wakeup = TC_IS(name, "sched_wakeup") || TC_IS(name, "sched_wakeup_new");

	r->sched.has_pids |= tc_has(record, r->pid);
	if (TC_IS(name, "lost"))
		r->sched.epochs[trace]++;
	else if (TC_IS(name, "sched_switch") && tc_need_time(t, record, TC_TS, &ts))
		read_switch(r, record, trace, ts);
	else if ((is_wakeup || TC_IS(name, "sched_waking")) && tc_need_time(t, record, TC_TS, &ts))
		read_wake(r, record, trace, ts, is_wakeup);
	else if (TC_IS(name, "task_newtask") && tc_to_time(tc_get(record, TC_TS), &ts))
		read_new_task(r, record, trace, ts);
	else if (TC_IS(name, "sched_blocked_reason"))
		read_reason(r, record, trace,
			    id_of(record, r->iowait) > 0 || id_of(record, r->io_wait) > 0);
	else if (TC_IS(name, "sched_stat_iowait"))
		read_reason(r, record, trace, true);
}

static void warn_of_gaps(struct reader *r)
{
	struct sched *const s = &r->sched;
	struct tc_tool *const t = &s->tool;
	const bool explains = r->records && !r->quiet && !r->all;

	if (explains && !r->switches)
		tc_warn(t, "no sched_switch events; trace them, and parse without --only spans");
	else if (explains && r->only_iowait && !r->reasons)
		tc_warn(t,
			"nothing marks a wait as I/O: trace sched_blocked_reason, or sched_stat_iowait with kernel.sched_schedstats=1");
	if (r->damaged)
		tc_warn(t, "scheduler events that lack fields, and count as losses: %" PRIu64,
			r->damaged);
	if (s->contradictions && s->writes_states)
		tc_warn(t, "intervals left out because a sched_switch is missing: %" PRIu64,
			s->contradictions);
	if (s->backwards)
		tc_warn(t, "intervals left out because time goes backwards: %" PRIu64,
			s->backwards);
}

static void run(struct reader *r)
{
	struct tc_tool *const t = &r->sched.tool;
	struct tc_record record;

	if (r->all && r->only_iowait) {
		tc_misuse(t, "--all includes the waits for I/O; leave out --iowait");
		return;
	}
	r->sched.writes_states = !r->only_iowait;
	r->sched.writes_iowait = r->only_iowait || r->all;
	if (r->all && r->sched.until == BY_TRACE)
		r->sched.until = WAKEUP;
	want_fields(r);
	for (; tc_next(t, &record); r->records++) {
		const enum tc_kind kind = tc_kind_of(&record);

		if (r->all || kind == TC_UNKNOWN_KIND)
			tc_emit(t, &record);
		if (kind == TC_EVENT)
			read_event(r, &record);
	}
	for (uint32_t i = 0; i < r->sched.task_keys.count && tc_ok(t); i++)
		lose_track(&r->sched, &r->sched.tasks[i]);
	warn_of_gaps(r);
}

int main(int argc, char **argv)
{
	struct reader r = { .sched.until = BY_TRACE };
	struct sched *const s = &r.sched;
	const struct tc_option options[] = {
		{ "iowait", 0, TC_FLAG, &r.only_iowait, NULL,
		  "write only the intervals blocked on I/O" },
		{ "until", 0, TC_CHOICE, &s->until, "wakeup|running",
		  "where those end (default: wakeup in Perfetto traces)" },
		{ "all", 0, TC_FLAG, &r.all, NULL,
		  "pass every record on, and add both the states and the waits for I/O" },
		{ "quiet", 'q', TC_FLAG, &r.quiet, NULL,
		  "do not warn if the events needed were not traced" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-sched",
		.about =
			"Turns the scheduler events of an ftrace or Perfetto trace into the intervals that\n"
			"each task spent running, runnable, sleeping and blocked, and says who woke it.",
		.example = "tc-ftrace-parse trace.txt | tc-sched | tc-groupby --keys comm,name",
		.options = options,
	};

	if (tc_open(&s->tool, &spec, argc, argv))
		run(&r);
	free_tasks(s);
	free(s->epochs);
	tc_intern_free(&s->traces);
	tc_buf_free(&s->trace_key);
	return tc_close(&s->tool);
}
