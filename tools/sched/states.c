/* Follows each task from state to state, and writes the intervals that have both ends. */
#include "scheduler.h"

#include <stdlib.h>

struct task *task_of(struct sched *s, uint32_t trace, int64_t tid)
{
	const int64_t key[] = { trace, tid };
	const uint32_t known = s->task_keys.count, number = tc_intern(&s->task_keys, TC_BYTES(key));

	TC_GROW(s->tasks, s->tasks_capacity, number + (size_t)1);
	struct task *const task = &s->tasks[number];

	if (number == known)
		*task = (struct task){ .tid = tid, .pid = UNKNOWN, .trace = trace };
	if (task->epoch != s->epochs[trace]) {
		task->epoch = s->epochs[trace];
		lose_track(s, task);
	}
	return task;
}

void free_tasks(struct sched *s)
{
	for (uint32_t i = 0; i < s->task_keys.count; i++) {
		tc_buf_free(&s->tasks[i].comm);
		tc_buf_free(&s->tasks[i].process);
		tc_buf_free(&s->tasks[i].caller);
		tc_buf_free(&s->tasks[i].io_caller);
	}
	free(s->tasks);
	tc_intern_free(&s->task_keys);
}

static void put_id(struct tc_buf *out, struct tc_str key, int64_t id)
{
	if (id != UNKNOWN) {
		tc_put(out, key);
		tc_put_int(out, id);
	}
}

static void put_json(struct tc_buf *out, struct tc_str key, struct tc_str value)
{
	if (value.size) {
		tc_put(out, key);
		tc_put(out, value);
	}
}

static bool is_waiting(const struct task *task)
{
	return task->state == SLEEPING || task->state == BLOCKED;
}

struct interval {
	const char *name;
	int64_t start, end, cpu, waker_tid;
	struct tc_str caller;
};

static void write_record(struct sched *s, const struct task *task, struct interval interval)
{
	int64_t dur;

	if (interval.end < interval.start ||
	    __builtin_sub_overflow(interval.end, interval.start, &dur)) {
		s->backwards++;
		return;
	}
	struct tc_buf *const out = tc_begin(&s->tool);

	TC_PUT(out, ",\"kind\":\"async\",\"name\":\"");
	tc_put(out, tc_str_of(interval.name));
	TC_PUT(out, "\",\"cat\":\"sched\",\"ts\":");
	tc_put_time(out, interval.start);
	TC_PUT(out, ",\"dur\":");
	tc_put_time(out, dur);
	put_json(out, TC_STR(",\"comm\":"), tc_content(&task->comm));
	put_json(out, TC_STR(",\"process\":"), tc_content(&task->process));
	put_id(out, TC_STR(",\"pid\":"), task->pid);
	put_id(out, TC_STR(",\"tid\":"), task->tid);
	put_id(out, TC_STR(",\"cpu\":"), interval.cpu);
	put_id(out, TC_STR(",\"waker_tid\":"), interval.waker_tid);
	put_json(out, TC_STR(",\"caller\":"), interval.caller);
	tc_put(out, tc_interned(&s->traces, task->trace));
	tc_end(&s->tool);
}

/* The task's present state, up to `end`. */
static void write_interval(struct sched *s, const struct task *task, int64_t end, int64_t waker_tid)
{
	static const char *const names[] = { [RUNNING] = "running",
					     [RUNNABLE] = "runnable",
					     [SLEEPING] = "sleeping",
					     [BLOCKED] = "blocked" };
	const struct interval interval = {
		.name = names[task->state],
		.start = task->since,
		.end = end,
		.cpu = task->state == RUNNING ? task->cpu : UNKNOWN,
		.waker_tid = waker_tid,
		.caller = is_waiting(task) ? tc_content(&task->caller) : TC_STR(""),
	};

	if (s->writes_states)
		write_record(s, task, interval);
}

static void enter(struct task *task, enum state state, int64_t ts)
{
	task->state = state;
	task->since = ts;
}

static void write_first_wait(struct sched *s, struct task *task)
{
	if (!task->holds_first_wait)
		return;
	struct task earlier = *task;

	enter(&earlier, RUNNABLE, task->first_wait_start);
	write_interval(s, &earlier, task->since, UNKNOWN);
	task->holds_first_wait = false;
}

/* Writes what was waiting for an event that has not come. */
static void write_ended(struct sched *s, struct task *task)
{
	write_first_wait(s, task);
	if (task->is_waking && is_waiting(task) && task->waking.ts >= task->since)
		write_interval(s, task, task->waking.ts, task->waking.waker_tid);
}

void lose_track(struct sched *s, struct task *task)
{
	write_ended(s, task);
	task->state = UNSEEN;
	task->is_waking = task->is_off_cpu = task->waits_for_io = false;
	task->caller.size = task->io_caller.size = 0;
}

/* A task that exits has no further state. D|N is an idle kernel thread, which is I nowadays. */
static enum state state_after(struct tc_str letters)
{
	switch (letters.size ? letters.at[0] : 'S') {
	case 'R':
		return RUNNABLE;
	case 'D':
		return memchr(letters.at, 'N', letters.size) ? SLEEPING : BLOCKED;
	case 'X':
	case 'Z':
	case 'x':
		return UNSEEN;
	default:
		return SLEEPING;
	}
}

void switch_out(struct sched *s, struct task *task, int64_t ts, struct tc_str letters)
{
	task->is_off_cpu = true;
	task->switched_out = ts;
	task->woken = state_after(letters) == RUNNABLE ? ts : UNKNOWN;
	write_ended(s, task);
	task->is_waking &= !is_waiting(task);
	if (task->state == RUNNING)
		write_interval(s, task, ts, UNKNOWN);
	s->contradictions += is_waiting(task);
	enter(task, state_after(letters), ts);
	task->caller.size = 0;
	/* Another CPU may start to wake a task that has not yet left its own. */
	task->is_waking &= is_waiting(task);
	if (task->state == UNSEEN) {
		task->pid = UNKNOWN;
		task->process.size = 0;
	}
}

static void note_woken(struct task *task, int64_t ts)
{
	if (task->woken == UNKNOWN)
		task->woken = ts;
}

void start_waking(struct task *task, struct wake wake)
{
	note_woken(task, wake.ts);
	if (task->is_waking && is_waiting(task) && task->waking.ts >= task->since)
		return;
	task->is_waking = true;
	task->waking = wake;
}

void wake_up(struct sched *s, struct task *task, struct wake wake)
{
	/* sched_wakeup may be written on the woken task's CPU, by whatever was running there. */
	const int64_t waker_tid = task->is_waking ? task->waking.waker_tid : wake.waker_tid;

	task->is_waking = false;
	note_woken(task, wake.ts);
	if (is_waiting(task))
		write_interval(s, task, wake.ts, waker_tid);
	if (is_waiting(task) || task->state == UNSEEN)
		enter(task, RUNNABLE, wake.ts);
}

static void end_wait_for_cpu(struct sched *s, struct task *task, int64_t ts)
{
	struct wake wake = task->waking;

	write_first_wait(s, task);
	if (task->is_waking) {
		wake.ts = is_waiting(task) ? TC_MAX(wake.ts, task->since) : wake.ts;
		wake_up(s, task, wake);
	}
	task->holds_first_wait = task->state == RUNNABLE && task->pid == UNKNOWN && s->has_pids;
	task->first_wait_start = task->since;
	/* If no wake-up was traced, the sleep includes the wait for a CPU. */
	if (task->state == RUNNING)
		s->contradictions++;
	else if (task->state != UNSEEN && !task->holds_first_wait)
		write_interval(s, task, ts, UNKNOWN);
}

static void end_wait_for_io(struct sched *s, const struct task *task, int64_t ts)
{
	const bool ends_at_wakeup = (s->until == BY_TRACE ? s->is_perfetto : s->until == WAKEUP) &&
				    task->woken != UNKNOWN;

	if (!ends_at_wakeup || task->woken > task->switched_out)
		write_record(s, task,
			     (struct interval){ "iowait", task->switched_out,
						ends_at_wakeup ? task->woken : ts, UNKNOWN, UNKNOWN,
						tc_content(&task->io_caller) });
}

void switch_in(struct sched *s, struct task *task, int64_t ts, int64_t cpu)
{
	end_wait_for_cpu(s, task, ts);
	if (s->writes_iowait && task->waits_for_io && task->is_off_cpu)
		end_wait_for_io(s, task, ts);
	enter(task, RUNNING, ts);
	task->cpu = cpu;
	task->is_off_cpu = task->waits_for_io = false;
	task->caller.size = task->io_caller.size = 0;
}

static void replace(struct tc_buf *buf, struct tc_str text)
{
	buf->size = 0;
	tc_put(buf, text);
}

void explain_wait(struct task *task, bool is_io, struct tc_str caller)
{
	task->waits_for_io |= is_io;
	if (caller.size)
		replace(&task->caller, caller);
	if (caller.size && is_io)
		replace(&task->io_caller, caller);
}
