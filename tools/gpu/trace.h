/*
 * What is kept of one trace file. Each stage empties some sorters and fills others:
 *
 *   read.c    records               -> spans, activities, texts
 *   host.c    spans                 -> launches, doings
 *   join.c    activities, launches  -> the joined records; turns, more doings
 *   warm_up.c each kernel joined    -> the first pass, more doings
 *   states.c  turns, doings         -> the states
 *
 * A name is a number in `names`, or TC_NONE.
 */
#ifndef TRACE_H
#define TRACE_H

#include "classes.h"
#include "hierarchy/lib/sorter.h"
#include "names.h"
#include "selftime/lib/interval.h"
#include "texts.h"

#define NO_ID INT64_MIN
#define NEVER INT64_MIN
/* A call of the API that waits for nothing takes microseconds, except at its first use. */
#define SLOW_CALL 1000000

/* What the arguments of a collective say. Its number in `messages` stands for it. */
struct message {
	int64_t size, group_size, sequence; /* or 0 */
	uint32_t group;			    /* a name */
	uint32_t collective;		    /* an enum collective */
};

/* An operator, an annotation, a Python frame or an API call. */
struct span {
	struct tc_interval time;
	int64_t correlation, external_id;
	uint32_t thread, name, message;
	uint32_t arrival;
	uint32_t flop; /* a number in `flops`, or TC_NONE */
	enum tc_kineto_role role;
};

/* A call of an operator that multiplies matrices. */
struct product {
	uint32_t arrival, flop; /* as in its span */
};

/* An API call, and what was around it. */
struct launch {
	int64_t correlation;
	struct tc_interval time;
	struct tc_interval set_up; /* the slow calls of operators since the last kernel's launch */
	uint32_t process, thread;
	uint32_t call, operator_name, message;
	struct product product;
	uint8_t collective; /* as the annotation around it has it */
	bool launches_kernel;
	bool launches_graph;
};

/* A kernel, a copy or a set. */
struct activity {
	int64_t correlation;
	struct tc_interval time;
	struct text text;
	uint32_t process, device, name, message;
	enum work work;
};

/* An activity's turn on its device. */
struct turn {
	struct tc_interval time, launch; /* the launch is { NEVER, NEVER } if it is missing */
	uint32_t process, device;
	uint32_t thread, call; /* of the launch */
	uint32_t because;
	enum work work;
	bool follows_loss; /* the kernel that was launched just before it is not in the trace */
};

enum doing_kind {
	STRETCH,     /* the thread does one thing throughout */
	KNOWN_COPY,  /* the copy that this call began stalls the host as `stall` says */
	LOST_KERNEL, /* the kernel that this call launched is not in the trace */
	WARMS_UP,    /* the process does what `warm_up` says */
};

/* What a thread of the host does for a while. */
struct doing {
	struct tc_interval time;
	int64_t copy_start; /* of the call that began the copy which it waits for */
	uint32_t process, thread;
	uint32_t call, loader; /* names */
	enum stall stall;
	enum doing_kind kind;
	uint8_t /* enum warm_up */ warm_up;
};

struct step {
	struct tc_interval time;
	int64_t number;
};

/* Signs that a thread runs the training loop, the weakest first. */
enum main_sign { NO_SIGN, LOADS_DATA, HAS_THE_PID, MARKS_STEPS };

/* A process's first iteration, which ends where its kernels only repeat. */
struct first_pass {
	int64_t end;
	int64_t kernels, repeats; /* up to the latest new one, and since */
	int64_t loading, set_up;  /* the time of slow calls for new kernels */
	int64_t later_set_up;	  /* and for those that had run before */
	bool is_over;
};

struct process {
	int64_t start; /* of its first span on the host, or INT64_MAX */
	struct first_pass first_pass;
	struct step *steps; /* after order_steps, sorted and with no overlap */
	size_t step_count, step_capacity;
	int64_t steps_end;    /* or NEVER */
	uint32_t main_thread; /* or TC_NONE */
	enum main_sign main_sign;
};

struct thread {
	uint32_t process;
	bool has_operators;
};

struct device {
	uint32_t process;
	uint32_t members; /* a name: the members that all its states have */
};

/* What is missing or odd in all the files so far. */
struct doubts {
	uint64_t activities, without_launch, without_time, lost_kernels;
	uint64_t long_queues; /* gaps before work that was queued already */
	double long_queue_time;
};

struct trace {
	struct tc_tool *tool;
	struct tc_intern names;	    /* as JSON */
	struct host_traits *traits; /* of the names of spans */
	struct tc_intern messages;
	struct tc_intern flops; /* of int64_t */
	size_t traits_capacity;
	TC_MAP(struct process) processes;
	TC_MAP(struct thread) threads;
	TC_MAP(struct device) devices;
	TC_MAP(bool) used_kernels; /* by device and name */

	struct tc_sorter spans, launches, activities, turns, doings;
	struct texts texts;
	struct doubts doubts;
};

void trace_init(struct trace *trace, struct tc_tool *tool, size_t budget);
/* Frees all that it holds, and leaves it ready for the next file. */
void trace_clear(struct trace *trace);

/* Sorts each process's steps, and ends each by the time that the next begins. */
void order_steps(struct trace *trace);
/* The step that holds `time`, or NULL. */
const struct step *step_at(const struct process *process, int64_t time);

/* The number of a name that is plain text, or the inside of a JSON string. */
uint32_t quoted_name(struct trace *trace, struct tc_str text);
/* Writes `key` and the name, unless that is TC_NONE. */
void put_name(struct tc_buf *out, struct tc_str key, const struct trace *trace, uint32_t name);
/* Writes `key` and a word that needs no escapes, in quotes. */
void put_word(struct tc_buf *out, struct tc_str key, const char *word);

void add_warm_up(struct trace *trace, uint32_t thread, enum warm_up kind, struct tc_interval time);
/* Takes each process's kernels in the order of their launches. */
void note_kernel(struct trace *trace, const struct launch *launch, const struct activity *kernel);
/* False if the slow calls go on after the first pass, as an allocator's churn does. */
bool sets_up_once(const struct process *process);
/* The end of the first pass if that is warm-up, or else NEVER. */
int64_t cold_until(const struct process *process);

void follow_host(struct trace *trace);
void join_activities(struct trace *trace, bool writes_them);
void write_states(struct trace *trace);

#endif
