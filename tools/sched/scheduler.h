/* What the parts of tc-sched share. */
#ifndef SCHEDULER_H
#define SCHEDULER_H

#include "tc.h"

#define UNKNOWN INT64_MIN

enum state { UNSEEN, RUNNING, RUNNABLE, SLEEPING, BLOCKED };

/* Who ended a wait, and when. */
struct wake {
	int64_t ts;
	int64_t waker_tid; /* UNKNOWN for an interrupt */
};

struct task {
	int64_t tid, pid;
	uint32_t trace;		     /* its number in `traces` */
	uint64_t epoch;		     /* that trace's, when the task was last seen */
	struct tc_buf comm, process; /* JSON, as `caller` is */

	enum state state;
	int64_t since, cpu;
	bool is_waking; /* sched_waking has come, but not yet sched_wakeup */
	struct wake waking;
	struct tc_buf caller;

	/* Its present time off the CPU, which a mark may show to be a wait for I/O. */
	bool is_off_cpu, waits_for_io;
	int64_t switched_out, woken; /* `woken` may be UNKNOWN */
	struct tc_buf io_caller;

	/* A task's pid is learnt when it leaves a CPU, so its first wait for one is held until
	 * then. */
	bool holds_first_wait;
	int64_t first_wait_start;
};

/* Where a wait for I/O ends. */
enum until { BY_TRACE = -1, WAKEUP, SWITCH_IN };

struct sched {
	struct tc_tool tool;
	bool writes_states, writes_iowait;
	int32_t until;
	bool is_perfetto; /* the latest mark of a wait was spelt as in its traces */
	bool has_pids;

	/* One for each host and source, as the members that name them. */
	struct tc_intern traces;
	uint64_t *epochs; /* by trace: how many losses it has had */
	size_t epochs_capacity;
	struct tc_buf trace_key;

	struct tc_intern task_keys;
	struct task *tasks;
	size_t tasks_capacity;

	uint64_t contradictions, backwards;
};

/* A task stays in place until the next call. */
struct task *task_of(struct sched *s, uint32_t trace, int64_t tid);
/* Writes what has ended, and forgets the task's state: after a loss, an exit or the last event. */
void lose_track(struct sched *s, struct task *task);
void free_tasks(struct sched *s);

/* `letters` is sched_switch's prev_state. */
void switch_out(struct sched *s, struct task *task, int64_t ts, struct tc_str letters);
void switch_in(struct sched *s, struct task *task, int64_t ts, int64_t cpu);
void start_waking(struct task *task, struct wake wake);
void wake_up(struct sched *s, struct task *task, struct wake wake);
/* `caller` is JSON, or empty. */
void explain_wait(struct task *task, bool is_io, struct tc_str caller);

#endif
