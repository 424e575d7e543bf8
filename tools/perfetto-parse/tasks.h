/*
 * Threads and their processes. What the trace says of them is gathered from the whole file first,
 * since a thread is often described well after its first events. An id may be used again, so each
 * birth starts a new life of it, and a description belongs to the life in which it was made.
 */
#ifndef TASKS_H
#define TASKS_H

#include "parsers/lib/markers.h"

#define UNKNOWN TC_NO_PID

/* A thread's or a process's ids, as the process `writer` knows them, or the kernel if that is 0. */
struct ids {
	int64_t pid, tid, writer;
};

#define NO_IDS ((struct ids){ UNKNOWN, UNKNOWN, 0 })

/* Who gave a process's name. A later one in this list outranks an earlier one. */
enum namer { BY_PROGRAM, BY_SYSTEM };

/* Names are numbers in `names`, or TC_NONE. */
struct description {
	struct ids ids; /* a process has those of its main thread */
	int64_t ts;
	uint32_t comm, process;
	uint32_t order;
	enum namer namer;
	bool is_birth;
};

struct syscall {
	bool is_open;
	int64_t number, cpu;
	struct tc_moment start;
};

struct task {
	int64_t tid, pid;
	struct tc_buf comm;    /* `at` is NULL until it is known */
	uint32_t process;      /* the name of the process with this id */
	uint32_t next_life;    /* a position among the descriptions, or TC_NONE */
	struct tc_buf members; /* comm, pid, tid and process as JSON; emptied when they change */
	bool is_idle;
	int64_t last_ts; /* of its track events */

	struct tc_slices slices, kernel_calls; /* both count moments in slices.latest */
	struct syscall syscall;
	bool is_listed; /* in `pairing` */
};

/* Starts as { 0 }. */
struct tasks {
	struct tc_intern names;
	struct description *descriptions; /* after settle_tasks, one for each life */
	size_t description_count, description_capacity;
	TC_MAP(int64_t) outer_ids; /* by a pid, and a thread's id in that process's namespace */
	TC_MAP(struct task *) all;
	struct task **pairing; /* those that may have a slice or a system call open */
	size_t pairing_count, pairing_capacity;
};

/* An empty name says nothing. */
void describe_thread(struct tasks *tasks, int64_t ts, struct ids ids, struct tc_str comm);
void describe_process(struct tasks *tasks, int64_t ts, struct ids ids, struct tc_str name,
		      enum namer namer);
void note_birth(struct tasks *tasks, int64_t ts, int64_t tid);
/* The thread `tid` of the process `pid` is called `inner` in its pid namespace. */
void note_inner_id(struct tasks *tasks, int64_t pid, int64_t tid, int64_t inner);
/* Call this once all tasks are described, and before any of the functions below. */
void settle_tasks(struct tasks *tasks);

struct ids kernel_ids(const struct tasks *tasks, struct ids ids);
/* Times must not go back from call to call. */
struct task *task_at(struct tasks *tasks, int64_t tid, int64_t ts);
/* Each CPU has an idle task of its own. */
struct task *idle_task(struct tasks *tasks, uint32_t cpu);
void set_comm(struct task *task, struct tc_str comm);
void set_pid(struct task *task, int64_t pid);
/* With a NULL `at` if it is not known. */
struct tc_str process_name(struct tasks *tasks, int64_t pid, int64_t ts);
void free_tasks(struct tasks *tasks);

#endif
