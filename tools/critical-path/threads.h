/*
 * What the files of the source for all traces but strace's share. threads.c gives each record to
 * gpu.c, scheduler.c or spans.c. At the end ranks.c lines up the hosts' clocks, loaders.c finds
 * whom each worker serves, and every thread that matters becomes a strand, with its work and its
 * waits.
 */
#ifndef THREADS_H
#define THREADS_H

#include "graph.h"
#include "hierarchy/lib/nest.h"
#include "parsers/lib/roles.h"
#include "sched/lib/scheduler.h"
#include "tape.h"

/* clang-format off */
#define THREAD_FIELDS(X) \
	X(NAME, "name") X(CAT, "cat") X(HOST, "host") X(SOURCE, "source") X(PID, "pid") X(TID, "tid") \
	X(RANK, "rank") X(PROCESS, "process") X(PPID, "args.ppid") X(TRACK, "track") \
	X(FILE_NAME, "file") X(OP, "op") X(ERROR, "error") X(TO_RANK, "args.dest") \
	X(FROM_RANK, "args.source") X(DEVICE, "device") X(STREAM, "stream") X(CAUSE, "cause") \
	X(BECAUSE, "because")
/* clang-format on */
enum thread_field { THREAD_FIELDS(TC_AS_ENUM) THREAD_FIELD_COUNT };

#define FIELD(name) tc_get(record, s->fields[name])
#define ANY_RANK (-1)
#define NO_TIME ((struct tc_interval){ INT64_MAX, INT64_MIN })

enum wait_level { FOR_RANKS, FOR_LOADERS, FOR_SCHEDULER };
enum edge { MEETING = -100, SENT, POSTED, JOINED, LOADED, ASKED, WOKEN };

/* Some elements of a tape. */
struct range {
	uint64_t first, end;
};

/* Declares `element`, a copy of each in the range in turn. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a type or a new name cannot have them */
#define FOR_RANGE(type, element, tape, range)                                                      \
	for (uint64_t at_ = (range).first; at_ < (range).end; at_ = (range).end)                   \
		for (type element; at_ < (range).end && copy_from(tape, at_, &element); at_++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A span has begun or ended, and the thread is at the item until the next does. */
struct turn {
	int64_t time;
	uint32_t item;
	uint32_t family; /* of the span that has begun: its name's family, from 1; or 0 */
	uint64_t depth;	 /* how many spans are now open */
};

/* An outermost span that waits for other threads, or that they wait for. */
struct errand {
	struct tc_interval time;
	uint32_t item;
	enum tc_span_role role;
	int64_t to, from; /* ranks */
};

/* A thread's time at a collective, or at the end of a step. */
struct meeting {
	struct tc_interval time;
	uint64_t item;
};

/* A span that a thread repeats. */
struct loop {
	uint32_t family, depth;
	uint64_t count;
	double time;
};

struct thread {
	uint32_t process, host, strand;
	word rank, name;
	int64_t rank_number;
	int64_t trace, tid; /* by which the scheduler knows it */
	struct tc_interval time;
	int64_t busy;
	bool is_main;
	struct range turns, errands, meetings;
	uint64_t collectives, messages, fetches, loads;
	struct loop step;

	uint32_t team;		       /* of the threads that it meets, from 1; or 0 */
	struct range shifts;	       /* that set its clock; see struct clock */
	const struct thread *consumer; /* of what it loads */
	bool has_workers, ends_run;
};

struct process {
	struct tc_interval time;
	int64_t pid, ppid;
	struct thread *lead; /* its main thread, or else its busiest; NULL if it has no calls */
};

/* What has one clock: a host, or else a source. */
struct host {
	struct tc_interval time;
	struct range shifts;
};

/* Turns a thread's times into those of the first rank's host. */
struct clock {
	struct tape *shifts;
	struct range range;
	uint64_t at;
	struct tc_interval valid; /* for `shift`, with its end */
	int64_t shift;
};

struct threads {
	struct graph *graph;
	tc_field fields[THREAD_FIELD_COUNT];
	struct tc_buf scratch;
	bool has_activities;
	struct tc_interval summed; /* what the aggregates cover */

	struct tc_nest nest;
	struct thread *all; /* by their numbers in the nest */
	size_t capacity;
	TC_MAP(struct process) processes;
	TC_MAP(struct host) hosts;
	struct tape turns, errands, meetings, shifts;

	struct flattening *flattening;
	struct scheduling *scheduling;
	struct devices *devices;
};

#define FOR_THREADS(thread, s)                                                                     \
	for (struct thread * (thread) = (s)->all;                                                  \
	     (thread) && (thread) < (s)->all + (s)->nest.threads.keys.count; (thread)++)

static inline void widen(struct tc_interval *whole, struct tc_interval part)
{
	whole->start = TC_MIN(whole->start, part.start);
	whole->end = TC_MAX(whole->end, part.end);
}

/* threads.c */
struct tape new_tape(const struct threads *s, size_t element_size);
bool copy_from(struct tape *tape, uint64_t index, void *element);
int64_t number_or(struct tc_str json, int64_t fallback);
uint32_t channel_for(struct threads *s, enum edge edge, int64_t first, int64_t second);
/* On the common clock. The lead of a process stands for it, and lives as long. */
struct tc_interval life_of(struct threads *s, const struct thread *thread);
/* The members that the record has of these fields, each after a comma. */
word members_of(struct threads *s, const struct tc_record *record, const enum thread_field *fields,
		size_t count);

/* spans.c */
void start_spans(struct threads *s);
void take_span(struct threads *s, const struct tc_record *record, struct tc_interval time,
	       uint32_t host);
/* Fills in each thread's turns, errands and step. */
void flatten_spans(struct threads *s);
void free_spans(struct threads *s);

/* clocks.c */
struct tape ends_of_meetings(struct threads *s, const struct thread *thread);
/* Gives a team's members on other hosts, and then all threads there, the shifts for their clocks.
 */
void align_clocks(struct threads *s, const struct thread *first);
struct clock clock_of(struct threads *s, struct range shifts);
int64_t read_clock(struct clock *clock, int64_t time);
struct tc_interval aligned(struct clock *clock, struct tc_interval time);

/* ranks.c */
void form_teams(struct threads *s);
void add_rank_edges(struct threads *s, const struct thread *thread);

/* loaders.c */
void find_consumers(struct threads *s);
void add_loader_edges(struct threads *s, const struct thread *thread);

/* scheduler.c */
void start_scheduling(struct threads *s);
uint32_t trace_of(struct threads *s, const struct tc_record *record);
void take_event(struct threads *s, const struct tc_record *record);
/* Whether the trace has the scheduler's states. They end with the last event. */
bool end_scheduling(struct threads *s);
/* A task shares the strand of its thread, if that has one. Gives the strand that ran last. */
uint32_t add_tasks(struct threads *s);
void free_scheduling(struct threads *s);

/* gpu.c */
void take_gpu_state(struct threads *s, const struct tc_record *record, struct tc_interval time);
void add_devices(struct threads *s, struct tc_interval run);
void free_devices(struct threads *s);

#endif
