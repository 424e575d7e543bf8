/* The state of tc-waits, and the functions of the files that share it. */
#ifndef WAITS_H
#define WAITS_H

#include "sched/lib/intervals.h"

/* Beyond any time that is accepted, and small enough that no two times differ by too much. */
#define FOREVER (INT64_MAX / 2)

/* A number in waits.texts, which holds the insides of JSON strings. 0 is no text. */
typedef uint32_t text_id;

enum state { UNKNOWN, RUNNING, RUNNABLE, IO, BLOCKED, SLEEP, BINDER, LOCK };

/* What the scheduler says of a thread. */
struct stint {
	text_id comm;
	union {
		int32_t waker_tid; /* of SLEEP; 0 for an interrupt, or if none was traced */
		text_id caller;	   /* of any other state; 0 if it has none */
	};
	uint32_t waking_time; /* how long before the end the waker began to wake it */
	uint8_t state;	      /* RUNNING to SLEEP */
	bool is_waker_sure;
};

enum phase {
	SENT,
	RECEIVED,
	REPLIED,
	SERVING, /* no call of the thread's own, but a call back to it within one */
};

/* A binder call, as its client sees it. */
struct call {
	text_id server; /* the process's name */
	int32_t server_pid, server_tid;
	enum phase phase;
};

/* A time in which one thing about a thread stayed the same. */
struct period {
	int64_t start, end;
	union {
		struct stint stint;
		uint32_t stack; /* a number in waits.stacks */
		struct call call;
	};
};

/* In order of time. They never overlap, but may leave gaps. */
struct periods {
	struct period *items;
	size_t count, capacity;
	size_t started; /* how many had, at the time last looked up; the next is mostly near that */
};

/* What ART's slices say of a wait for a lock. */
struct contention {
	bool is_monitor; /* rather than one of the runtime's own locks */
	text_id owner, method, blocked_method;
	int32_t owner_tid;
	int32_t owner_number; /* its tid since Android 14, and before that a number of ART's own */
};

/* A slice with all those around it. Number 0 is no slice. */
struct stack {
	uint32_t parent;
	text_id name, outermost;
	struct contention contention;
};

struct open_slices {
	struct open_slice *items;
	size_t count, capacity;
	size_t numbered; /* the outermost so many have their stack's number */
	struct tc_buf names;
	int64_t since;
};

/* A thread's own binder calls, and the calls back that it serves within them. */
struct open_calls {
	struct call *items;
	size_t count, capacity;
	int64_t since;
};

/* It has the number of its task. */
struct thread {
	struct periods stints, stacks, calls;
	struct open_slices slices;
	struct open_calls open_calls;
	int64_t pid;	       /* 0 if it is unknown */
	text_id process, comm; /* the second is only the latest that was asked for */
	int64_t running_time;
	/* Before this it was in a slice whose start the trace lacks. */
	int64_t blind_until;
	bool is_active; /* it is in its trace's list of those */
};

struct cpu {
	bool has_events, is_lost;
	int64_t last_ts;
};

/* One host and source. */
struct trace {
	bool has_events;
	int64_t first_ts, last_ts;
	/* Only periods that touch this time are kept. */
	int64_t needed_from, needed_until;
	struct cpu *cpus;
	size_t cpus_capacity;
	struct periods gaps; /* where some CPU's events are missing */
	/* The numbers of the threads that may have begun a slice or a call since the last loss. */
	uint32_t *active;
	size_t active_count, active_capacity;

	/* launches.c */
	struct launch *launches;
	size_t launch_count, launches_capacity, open_launches;
	struct milestone *milestones;
	size_t milestone_count, milestones_capacity;
	size_t unjudged; /* the launch, from 1, that a cancellation would be of; or 0 */
	bool has_intent;
	int64_t intent_ts, last_launch_end;

	/* binder.c: calls that no thread has received yet. */
	struct sent_call *sent;
	size_t sent_count, sent_capacity;
};

/* A thread and a time to account for. */
struct window {
	uint32_t trace;
	int32_t tid; /* 0 if a launch's main thread is not in the trace */
	int64_t start, end;
	/* Of a launch; the first counts from 1, and the last may be NULL. */
	int64_t launch;
	text_id package;
	const char *type;
};

/* What a thread did or waited for. It has no padding, so that two can be compared. */
struct piece {
	uint32_t state, stack, lock; /* `lock` is the stack that has the contention */
	text_id comm, caller, server, server_slice, holder, holder_slice;
	int32_t server_pid, holder_tid, owner_tid;
	uint32_t holder_state, is_idle, is_before_thread;
};

struct digest {
	bool is_wanted;
	bool has_drawing; /* a vsync or a frame has come */
	TC_MAP(struct sum) sums;
	struct tc_buf members;
	struct tc_intern event_names;
};

struct waits {
	struct tc_tool tool;
	bool all, writes_states, only_fields;
	struct tc_intervals intervals;
	struct digest digest;
	int64_t tid, launch; /* -1 if not given */
	const char *thread_name;
	struct tc_edge from, to;

	struct tc_scheduler scheduler;
	tc_field cat;
	struct {
		tc_field comm, phase, name, pid, cookie;
	} marker;
	struct {
		/* Each as the kernel spells it, and as Perfetto does. */
		tc_field id[2], server_pid[2], client_tid[2];
		tc_field reply, flags, command;
	} binder;

	struct trace *traces; /* by their number in the scheduler */
	size_t traces_capacity;
	struct thread *threads;
	size_t threads_capacity;
	struct tc_intern texts, stack_keys;
	struct stack *stacks;
	size_t stacks_capacity;
	bool wrote_blocked;
};

/* A kernel event, with what its header says. */
struct event {
	const struct tc_record *record;
	uint32_t trace;
	int64_t ts;
	int32_t tid; /* 0 for the idle task, or if it is unknown */
};

static inline bool follows_launches(const struct waits *w)
{
	return w->tid < 0 && !w->thread_name;
}

/* A task's thread has the same. */
static inline uint32_t number_of(const struct waits *w, const struct tc_task *task)
{
	return (uint32_t)(task - w->scheduler.tasks.all.values);
}

/* A tid or a pid; 0 if the number cannot be one. */
static inline int32_t kernel_id(int64_t id)
{
	return id > 0 && id <= INT32_MAX ? (int32_t)id : 0;
}

/* The inside of a JSON string; empty for any other value. */
static inline struct tc_str inside(struct tc_str value)
{
	return tc_type_of(value) == TC_STRING ? tc_unquoted(value) : TC_STR("");
}

static inline text_id keep_text(struct waits *w, struct tc_str text)
{
	return text.size ? tc_intern(&w->texts, text) + 1 : 0;
}

/* Valid until the next new text. */
static inline struct tc_str text_of(const struct waits *w, text_id id)
{
	return id ? tc_interned(&w->texts, id - 1) : TC_STR("");
}

static inline bool take_prefix(struct tc_str *text, struct tc_str prefix)
{
	if (!tc_starts(*text, prefix))
		return false;
	*text = tc_between(text->at + prefix.size, text->at + text->size);
	return true;
}

/* Cuts `text` at the first `separator`, and gives what follows it. Without one, `at` is NULL. */
static inline struct tc_str split_at(struct tc_str *text, struct tc_str separator)
{
	const char *const found = memmem(text->at, text->size, separator.at, separator.size);
	const char *const end = text->at + text->size;

	if (!found)
		return (struct tc_str){ 0 };
	*text = tc_between(text->at, found);
	return tc_between(found + separator.size, end);
}

/* history.c: what each thread did, for as long as it is needed. */
void start_history(struct waits *w);
/* Takes a kernel event, and the number of its trace. */
void read_event(struct waits *w, const struct tc_record *record, uint32_t number);
/* Ends all that is still going on. */
void finish_history(struct waits *w);
void free_history(struct waits *w);
/* Adds the thread if it is new. A thread stays in place until the next call. */
struct thread *thread_of(struct waits *w, uint32_t trace, int64_t tid);
/* The same for the event's own thread, before it begins a slice or a call. */
struct thread *active_thread(struct waits *w, const struct event *event);
/* For after finish_history. A thread that the trace lacks has an empty history. */
struct thread *find_thread(const struct waits *w, uint32_t trace, int64_t tid);
/* Room for a period at the end of the list, with its times set; NULL if it is not needed. */
struct period *add_period(const struct trace *trace, struct periods *list, int64_t start,
			  int64_t end);
/* The period at `ts`, or NULL. `until` is lowered to the time at which that changes. */
const struct period *period_at(struct periods *list, int64_t ts, int64_t *until);
/* The task's present name. */
text_id comm_of(struct waits *w, const struct tc_task *task);
/* The thread's last name before `ts`. */
text_id comm_before(struct thread *thread, int64_t ts);

/* slices.c */
void begin_slice(struct waits *w, const struct event *event, struct thread *thread,
		 struct tc_str name);
void end_slice(struct waits *w, const struct event *event, struct thread *thread);
void end_all_slices(struct waits *w, const struct trace *trace, struct thread *thread, int64_t ts);

/* binder.c */
void send_transaction(struct waits *w, const struct event *event);
void receive_transaction(struct waits *w, const struct event *event);
void read_binder_return(struct waits *w, const struct event *event);
/* The thread runs its own code, so a call that it seems to be in has failed. */
void drop_failed_call(struct thread *thread, int64_t ts);
void end_all_calls(const struct trace *trace, struct thread *thread, int64_t ts);

/* launches.c */
void read_launch_marker(struct waits *w, const struct event *event, char phase, struct tc_str name);
/* Takes a trace's number, and gives how many launches it has. */
int64_t account_for_launches(struct waits *w, uint32_t number);

/* choice.c */
void account_for_chosen_thread(struct waits *w);
void suggest_threads(struct waits *w);
/* The time that an edge stands for in this trace. */
int64_t time_of(const struct trace *trace, const struct tc_edge *edge);

/* account.c */
void account(struct waits *w, const struct window *window);

/* digest.c */
/* Counts the record, or passes it on. Only a kernel event has a `trace` other than TC_NONE. */
void digest_record(struct waits *w, const struct tc_record *record, enum tc_kind kind,
		   uint32_t trace);
/* For the intervals' `divert`. */
bool sum_state(void *waits, const struct tc_named_stint *state);
/* False if the piece needs a record of its own. */
bool sum_piece(struct waits *w, const struct window *window, const struct piece *piece,
	       int64_t start, int64_t end);
void write_sums(struct waits *w);
void free_digest(struct digest *d);

/* write.c */
text_id owner_name(const struct waits *w, uint32_t trace, const struct piece *piece, int64_t ts);
/* The members of a piece's record that come before its times, and those after them. */
void put_state(struct tc_buf *out, const struct piece *piece);
void put_details(struct tc_buf *out, const struct waits *w, const struct window *window,
		 const struct piece *piece, int64_t start);
void write_piece(struct waits *w, const struct window *window, const struct piece *piece,
		 int64_t start, int64_t end);

#endif
