/* Follows each task of a kernel trace from state to state. scheduler.h feeds it from records. */
#ifndef TC_STATES_H
#define TC_STATES_H

#include "intern.h"

/* An id or a time that the trace does not give. */
#define TC_UNTRACED INT64_MIN

enum tc_state { TC_UNSEEN, TC_RUNNING, TC_RUNNABLE, TC_SLEEPING, TC_BLOCKED };

/* Who began to wake a task, and when. */
struct tc_wake {
	int64_t ts;
	int64_t waker_tid; /* TC_UNTRACED for an interrupt */
	bool is_sure;	   /* if not, the waker may only be the task that an interrupt hit */
};

/* A task's time in one state. If the trace is out of order, it may end before it starts. */
struct tc_stint {
	enum tc_state state;
	int64_t start, end;
	int64_t cpu;	      /* of one that is running */
	struct tc_wake wake;  /* of a wait; with none traced, it has the end and no waker */
	struct tc_str caller; /* of a wait, as JSON; or empty */
	bool is_io;
	bool is_cut_off; /* by tc_cut_off, so its true end is not in the trace */
};

/* A task's time off the CPU, which the kernel marked as a wait for I/O. */
struct tc_io_wait {
	int64_t switched_out, woken, switched_in; /* `woken` may be TC_UNTRACED */
	struct tc_str caller;
};

struct tc_task {
	int64_t tid, pid;
	uint32_t trace;
	uint64_t epoch;		     /* the trace's count of losses when the task was last seen */
	struct tc_buf comm, process; /* JSON, as the callers are */
	int64_t created;	     /* or TC_UNTRACED */

	enum tc_state state;
	int64_t since, cpu;
	bool is_waking; /* sched_waking has come, but not yet sched_wakeup */
	struct tc_wake waking;
	struct tc_buf caller;

	/* Its present time off the CPU, which a mark may show to be a wait for I/O. */
	bool is_off_cpu, waits_for_io;
	int64_t switched_out, woken;
	struct tc_buf io_caller;

	/* Its pid is learnt when it leaves a CPU, so its first wait for one is held until then. */
	bool holds_first_wait;
	int64_t first_wait_start;

	/* How often it has left a CPU, with a sched_switch and without. */
	uint64_t seen_exits, unseen_exits;
};

/* Starts as { 0 }, but for the callbacks. They may be NULL, and must not add a task. */
struct tc_tasks {
	void (*on_stint)(void *context, const struct tc_task *task, const struct tc_stint *stint);
	void (*on_io_wait)(void *context, const struct tc_task *task,
			   const struct tc_io_wait *wait);
	void *context;

	TC_MAP(struct tc_task) all; /* by trace and tid */
	uint64_t *epochs;	    /* by trace: how many losses it has had */
	size_t epochs_capacity;
	TC_MAP(uint32_t) occupants; /* by trace and CPU: its latest task's number plus 1, or 0 */
	bool has_pids, has_unseen_exits;
	uint64_t contradictions; /* stints left out because a switch is missing */
};

/* Adds the task if it is new. A task stays in place until the next call. */
struct tc_task *tc_task_of(struct tc_tasks *tasks, uint32_t trace, int64_t tid);
/* Its number, or TC_NONE. */
uint32_t tc_find_task(const struct tc_tasks *tasks, uint32_t trace, int64_t tid);
void tc_tasks_free(struct tc_tasks *tasks);

/* Events of the trace are missing here, so no stint goes on past this point. */
void tc_note_loss(struct tc_tasks *tasks, uint32_t trace);
/* Reports what has ended, and forgets the task's state. */
void tc_lose_track(struct tc_tasks *tasks, struct tc_task *task);
/* The same, but its present stint is reported too, as ending at `ts`. */
void tc_cut_off(struct tc_tasks *tasks, struct tc_task *task, int64_t ts);

void tc_create_task(struct tc_tasks *tasks, struct tc_task *task, struct tc_wake wake);
/* `letters` is sched_switch's prev_state. */
void tc_switch_out(struct tc_tasks *tasks, struct tc_task *task, int64_t ts, int64_t cpu,
		   struct tc_str letters);
/* `task` is NULL for the idle task. It must follow the same event's tc_switch_out, if any. */
void tc_switch_in(struct tc_tasks *tasks, uint32_t trace, struct tc_task *task, int64_t ts,
		  int64_t cpu);
void tc_start_waking(struct tc_task *task, struct tc_wake wake);
void tc_wake_up(struct tc_tasks *tasks, struct tc_task *task, struct tc_wake wake);
/* `caller` is JSON, or empty. */
void tc_explain_wait(struct tc_task *task, bool is_io, struct tc_str caller);

#endif
