#include "states.h"

#include <stdlib.h>

static void catch_up_on_losses(struct tc_tasks *tasks, struct tc_task *task)
{
	if (task->epoch != tasks->epochs[task->trace]) {
		task->epoch = tasks->epochs[task->trace];
		tc_lose_track(tasks, task);
	}
}

struct tc_task *tc_task_of(struct tc_tasks *tasks, uint32_t trace, int64_t tid)
{
	const int64_t key[] = { trace, tid };
	struct tc_task *const task = TC_MAP_AT(&tasks->all, TC_BYTES(key));

	if (tasks->all.is_new) {
		TC_GROW(tasks->epochs, tasks->epochs_capacity, trace + (size_t)1);
		*task = (struct tc_task){
			.tid = tid, .pid = TC_UNTRACED, .trace = trace, .created = TC_UNTRACED
		};
	}
	catch_up_on_losses(tasks, task);
	return task;
}

uint32_t tc_find_task(const struct tc_tasks *tasks, uint32_t trace, int64_t tid)
{
	const int64_t key[] = { trace, tid };

	return tc_intern_find(&tasks->all.keys, TC_BYTES(key));
}

void tc_tasks_free(struct tc_tasks *tasks)
{
	TC_MAP_FOR (task, &tasks->all) {
		tc_buf_free(&task->comm);
		tc_buf_free(&task->process);
		tc_buf_free(&task->caller);
		tc_buf_free(&task->io_caller);
	}
	TC_MAP_FREE(&tasks->all);
	TC_MAP_FREE(&tasks->occupants);
	tc_free(tasks->epochs);
}

void tc_note_loss(struct tc_tasks *tasks, uint32_t trace)
{
	TC_GROW(tasks->epochs, tasks->epochs_capacity, trace + (size_t)1);
	tasks->epochs[trace]++;
}

static bool is_waiting(const struct tc_task *task)
{
	return task->state == TC_SLEEPING || task->state == TC_BLOCKED;
}

static struct tc_wake no_wake(int64_t ts)
{
	return (struct tc_wake){ .ts = ts, .waker_tid = TC_UNTRACED };
}

/*
 * A trace that is filtered by pid shows other tasks only where they meet the chosen ones. Even two
 * of their events that fit together may have any number of switches between them.
 */
static bool is_bystander(const struct tc_task *task)
{
	return task->unseen_exits > 1 && task->unseen_exits > task->seen_exits / 4;
}

/* The task's present state, up to `end`. */
static struct tc_stint stint_until(const struct tc_task *task, int64_t end, struct tc_wake wake)
{
	return (struct tc_stint){
		.state = task->state,
		.start = task->since,
		.end = end,
		.cpu = task->state == TC_RUNNING ? task->cpu : TC_UNTRACED,
		.wake = wake,
		.caller = is_waiting(task) ? tc_content(&task->caller) : TC_STR(""),
		.is_io = task->state == TC_BLOCKED && task->waits_for_io,
	};
}

static void hand_on(const struct tc_tasks *tasks, const struct tc_task *task,
		    const struct tc_stint *stint)
{
	if (tasks->on_stint && !is_bystander(task))
		tasks->on_stint(tasks->context, task, stint);
}

static void report(const struct tc_tasks *tasks, const struct tc_task *task, int64_t end,
		   struct tc_wake wake)
{
	const struct tc_stint stint = stint_until(task, end, wake);

	hand_on(tasks, task, &stint);
}

static void enter(struct tc_task *task, enum tc_state state, int64_t ts)
{
	task->state = state;
	task->since = ts;
}

static void report_first_wait(const struct tc_tasks *tasks, struct tc_task *task)
{
	if (!task->holds_first_wait)
		return;
	const enum tc_state state = task->state;
	const int64_t since = task->since;

	enter(task, TC_RUNNABLE, task->first_wait_start);
	report(tasks, task, since, no_wake(since));
	enter(task, state, since);
	task->holds_first_wait = false;
}

static bool is_being_woken(const struct tc_task *task)
{
	return task->is_waking && is_waiting(task) && task->waking.ts >= task->since;
}

/* Reports what was waiting for an event that has not come. */
static void report_ended(const struct tc_tasks *tasks, struct tc_task *task)
{
	report_first_wait(tasks, task);
	if (is_being_woken(task))
		report(tasks, task, task->waking.ts, task->waking);
}

void tc_lose_track(struct tc_tasks *tasks, struct tc_task *task)
{
	report_ended(tasks, task);
	task->state = TC_UNSEEN;
	task->is_waking = task->is_off_cpu = task->waits_for_io = false;
	task->caller.size = task->io_caller.size = 0;
}

void tc_cut_off(struct tc_tasks *tasks, struct tc_task *task, int64_t ts)
{
	catch_up_on_losses(tasks, task);
	report_first_wait(tasks, task);
	if (is_being_woken(task))
		tc_wake_up(tasks, task, task->waking);
	const bool may_have_left = task->state == TC_RUNNING && tasks->has_unseen_exits &&
				   task->seen_exits <= task->unseen_exits;
	struct tc_stint last = stint_until(task, ts, no_wake(ts));

	last.is_cut_off = true;
	if (task->state != TC_UNSEEN && !may_have_left)
		hand_on(tasks, task, &last);
	tc_lose_track(tasks, task);
}

/* The task was thought to be running, but has left its CPU at a time that the trace lacks. */
static void note_unseen_exit(struct tc_tasks *tasks, struct tc_task *task)
{
	tc_lose_track(tasks, task);
	task->unseen_exits++;
	tasks->contradictions++;
	tasks->has_unseen_exits = true;
}

/* A CPU runs one task at a time. `next` is NULL for the idle task. */
static void occupy(struct tc_tasks *tasks, uint32_t trace, int64_t cpu, const struct tc_task *next)
{
	const int64_t key[] = { trace, cpu };
	uint32_t *const occupant = TC_MAP_AT(&tasks->occupants, TC_BYTES(key));
	struct tc_task *const last = *occupant ? &tasks->all.values[*occupant - 1] : NULL;

	if (last && last != next && last->state == TC_RUNNING && last->cpu == cpu &&
	    last->epoch == tasks->epochs[trace])
		note_unseen_exit(tasks, last);
	*occupant = next ? (uint32_t)(next - tasks->all.values) + 1 : 0;
}

static bool runs_elsewhere(const struct tc_task *task, int64_t cpu)
{
	return task->state == TC_RUNNING && task->cpu != cpu && task->cpu != TC_UNTRACED &&
	       cpu != TC_UNTRACED;
}

static void forget_process(struct tc_task *task)
{
	task->pid = TC_UNTRACED;
	task->process.size = 0;
}

/* The tid may be that of a task whose exit is not in the trace. */
void tc_create_task(struct tc_tasks *tasks, struct tc_task *task, struct tc_wake wake)
{
	tc_lose_track(tasks, task);
	forget_process(task);
	task->created = wake.ts;
	tc_start_waking(task, wake);
}

/* A task that exits has no further state. D|N is an idle kernel thread, which is I nowadays. */
static enum tc_state state_after(struct tc_str letters)
{
	switch (letters.size ? letters.at[0] : 'S') {
	case 'R':
		return TC_RUNNABLE;
	case 'D':
		return memchr(letters.at, 'N', letters.size) ? TC_SLEEPING : TC_BLOCKED;
	case 'X':
	case 'Z':
	case 'x':
		return TC_UNSEEN;
	default:
		return TC_SLEEPING;
	}
}

void tc_switch_out(struct tc_tasks *tasks, struct tc_task *task, int64_t ts, int64_t cpu,
		   struct tc_str letters)
{
	if (runs_elsewhere(task, cpu))
		note_unseen_exit(tasks, task);
	task->seen_exits += task->state == TC_RUNNING;
	report_ended(tasks, task);
	task->is_waking &= !is_waiting(task);
	if (task->state == TC_RUNNING)
		report(tasks, task, ts, no_wake(ts));
	tasks->contradictions += is_waiting(task);
	enter(task, state_after(letters), ts);
	task->caller.size = 0;
	task->is_off_cpu = true;
	task->switched_out = ts;
	task->woken = task->state == TC_RUNNABLE ? ts : TC_UNTRACED;
	/* Another CPU may start to wake a task that has not yet left its own. */
	task->is_waking &= is_waiting(task);
	if (task->state == TC_UNSEEN)
		forget_process(task);
}

static void note_woken(struct tc_task *task, int64_t ts)
{
	if (task->woken == TC_UNTRACED)
		task->woken = ts;
}

void tc_start_waking(struct tc_task *task, struct tc_wake wake)
{
	note_woken(task, wake.ts);
	if (is_being_woken(task))
		return;
	task->is_waking = true;
	task->waking = wake;
}

void tc_wake_up(struct tc_tasks *tasks, struct tc_task *task, struct tc_wake wake)
{
	/* sched_wakeup may be written on the woken task's CPU, by whatever was running there. */
	if (is_waiting(task))
		report(tasks, task, wake.ts, task->is_waking ? task->waking : wake);
	task->is_waking = false;
	note_woken(task, wake.ts);
	if (is_waiting(task) || task->state == TC_UNSEEN)
		enter(task, TC_RUNNABLE, wake.ts);
}

static void end_wait_for_cpu(struct tc_tasks *tasks, struct tc_task *task, int64_t ts)
{
	struct tc_wake wake = task->waking;

	report_first_wait(tasks, task);
	if (task->is_waking) {
		wake.ts = is_waiting(task) ? TC_MAX(wake.ts, task->since) : wake.ts;
		tc_wake_up(tasks, task, wake);
	}
	task->holds_first_wait =
		task->state == TC_RUNNABLE && task->pid == TC_UNTRACED && tasks->has_pids;
	task->first_wait_start = task->since;
	/* If no wake-up was traced, the sleep includes the wait for a CPU. */
	if (task->state == TC_RUNNING)
		tasks->contradictions++;
	else if (task->state != TC_UNSEEN && !task->holds_first_wait)
		report(tasks, task, ts, no_wake(ts));
}

void tc_switch_in(struct tc_tasks *tasks, uint32_t trace, struct tc_task *task, int64_t ts,
		  int64_t cpu)
{
	if (cpu != TC_UNTRACED)
		occupy(tasks, trace, cpu, task);
	if (!task)
		return;
	if (runs_elsewhere(task, cpu))
		note_unseen_exit(tasks, task);
	end_wait_for_cpu(tasks, task, ts);
	if (task->waits_for_io && task->is_off_cpu && tasks->on_io_wait && !is_bystander(task))
		tasks->on_io_wait(tasks->context, task,
				  &(struct tc_io_wait){ task->switched_out, task->woken, ts,
							tc_content(&task->io_caller) });
	enter(task, TC_RUNNING, ts);
	task->cpu = cpu;
	task->is_off_cpu = task->waits_for_io = false;
	task->caller.size = task->io_caller.size = 0;
}

static void replace(struct tc_buf *buf, struct tc_str text)
{
	buf->size = 0;
	tc_put(buf, text);
}

void tc_explain_wait(struct tc_task *task, bool is_io, struct tc_str caller)
{
	task->waits_for_io |= is_io;
	if (caller.size)
		replace(&task->caller, caller);
	if (caller.size && is_io)
		replace(&task->io_caller, caller);
}
