/*
 * What the files of strace's source share. A record is read as a call (strace_calls.c), and given
 * to its thread (strace.c), which may signal or wait by it (strace_edges.c, strace_transfers.c,
 * strace_sockets.c, strace_waits.c).
 */
#ifndef STRACE_H
#define STRACE_H

#include "graph.h"
#include "groupby/lib/ends.h"

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
/* A thread that is woken goes on within this time, even on a busy machine. */
#define PROMPT (30 * MILLISECOND)
#define RECENT_BITS 8
#define COST_BINS 200 /* of a microsecond */

enum role {
	PLAIN = 1,
	TRIVIAL, /* it takes no time but strace's */
	SLEEPS,
	POLLS,
	PAUSES,
	WAITS_UNSEEN, /* for something that the log does not name */
	USES_FUTEX,
	FORKS,
	EXECUTES,
	REAPS,
	EXITS_THREAD,
	EXITS_PROCESS,
	KILLS,
	MAKES_PIPE,
	CONNECTS,
	LISTENS,
	ACCEPTS,
	OPENS,
	CLOSES,
	/* These go by the record, and not by the name. */
	RECEIVES,
	SENDS,
	LOCKS,
	UNLOCKS,
};

/* What a call is aimed at. */
struct target {
	int64_t child, address; /* or -1. The address of a channel is its descriptor. */
	bool is_shared;
};

struct call {
	struct tc_interval time;
	enum role role;
	struct item item; /* its state is what it would be if no traced thread ended the call */
	word command, local;
	struct tc_str error, action;
	int64_t result; /* or -1 */
	int32_t size;	/* of what it moves, or 0 */
	struct target target;
	bool is_socket, is_channel, is_unfinished, has_no_delay;
	bool times_out; /* it is a sleep, or a wait that ran out */
};

/* Idle calls and failed tries in a row, which are one wait if a later call gets what they were for.
 */
struct streak {
	bool is_open, was_for_lock, was_for_room;
	bool is_polling; /* its latest call waits for whatever comes */
	int64_t start, idle;
	struct item longest, latest;
	int64_t longest_time, latest_time;
};

/* Sleeps in a row, which may be polling for something that the log shows no look at. */
struct naps {
	uint32_t count;
	int64_t start, pause; /* the pause before the latest */
	struct tc_interval latest;
	struct item item;
};

struct thread {
	uint32_t strand;	 /* 0 before its first call, and after its exit */
	uint32_t last_program;	 /* after its exit */
	uint32_t gap;		 /* the item for the time between its calls */
	uint32_t gap_after_read; /* the same with `last_read`, or 0 until it is needed */
	word run;		 /* tells logs apart */
	int64_t pid, tid, ppid;
	int64_t busy_until, waited_until, polled_until;
	struct stretch stretch;
	bool was_trivial, has_missed; /* its latest call; the second, if that found no file */
	word last_read, locked;
	uint32_t calls_since_read;
	struct vain_try {
		word file, peer, error;
	} tried; /* what it has asked for in vain since its last sleep */
	bool is_connecting, has_reaped;
	int64_t woken;	     /* when a futex last held it up */
	struct target futex; /* of its latest wait, which a restart does not describe again */
	word asked_peer;     /* whose answer it is due */
	bool may_see_peer;   /* that one may be in the trace */
	struct streak streak;
	struct naps naps;
};

/* What is known of the thing that a word names. */
struct named {
	uint8_t role; /* of a call: enum role, or 0 */
	bool is_classed, is_channel,
		is_socket; /* of a file; the first says that the others are set */
	/* Of a socket. */
	uint8_t sends;	    /* since it last received: 0, 1, or 2 for more */
	bool may_lack_rest; /* it has not waited long since the first part of a message came */
	bool is_served;	    /* of an address: a traced server listens at it */
	/* Of a pipe: whether a traced thread has made, read and written it. */
	bool is_pipe, has_maker, has_reader, has_writer;
	/* Of a file that was not there. */
	bool was_missed;
	uint32_t misses, misser;
	struct tc_interval missed;
	/* Of a file that may be a FIFO: its latest open. */
	bool is_fifo;
	uint32_t opener;
	int64_t opened;
};

/* What traced threads send one way through a socket. */
struct flow {
	int64_t unread; /* bytes; below 0 while the log has a receive, but not yet its send */
	int64_t unread_since, last_received;
	word listener;	   /* of a flow to a traced server: the address at which that listens */
	int64_t strangers; /* the connections that it has accepted, less those of traced clients */
	bool has_sender;
	bool may_be_held; /* by Nagle's algorithm: the latest send followed another */
};

struct futex_users {
	uint64_t waiters, wakers; /* a bit for each strand, modulo 64 */
	bool wakes_all;
};

#define STRACE_FIELDS(X)                                                                           \
	X(NAME, "name")                                                                            \
	X(CAT, "cat")                                                                              \
	X(CPU, "cpu")                                                                              \
	X(SOURCE, "source")                                                                        \
	X(RANK, "rank")                                                                            \
	X(PID, "pid")                                                                              \
	X(TID, "tid")                                                                              \
	X(PROCESS, "process")                                                                      \
	X(COMMAND, "command")                                                                      \
	X(FILE_NAME, "file")                                                                       \
	X(PEER, "peer")                                                                            \
	X(OP, "op")                                                                                \
	X(SIZE, "size")                                                                            \
	X(ERROR, "error")                                                                          \
	X(UNFINISHED, "unfinished")                                                                \
	X(PPID, "args.ppid")                                                                       \
	X(RESULT, "args.ret")                                                                      \
	X(FD, "args.fd")                                                                           \
	X(ACTION, "args.action")                                                                   \
	X(ADDRESS, "args.address")                                                                 \
	X(SHARED_ADDRESS, "args.shared_address")                                                   \
	X(CHILD, "args.child")                                                                     \
	X(CPU_TIME, "args.cpu_time")                                                               \
	X(NO_DELAY, "args.no_delay")                                                               \
	X(LOCAL, "args.local")

enum { STRACE_FIELDS(TC_AS_ENUM) STRACE_FIELD_COUNT };

struct strace {
	struct graph *graph;
	tc_field fields[STRACE_FIELD_COUNT];
	word cat, sleep_program;
	word recent_words[1 << RECENT_BITS]; /* by a hash of their ends */
	uint32_t search;	       /* the item for the time between two look-ups that fail */
	TC_MAP(struct thread) threads; /* by run and tid */
	struct thread *latest;	       /* that of the latest record, or NULL */
	TC_MAP(struct futex_users) futexes; /* by channel */
	TC_MAP(struct flow) flows;	    /* by channel */
	struct named *named;		    /* by word */
	size_t named_capacity;
	uint32_t last_strand;
	int64_t last_end, first_process_end;
	uint32_t lone_opens; /* that blocked, with no other end in the trace */
	uint32_t call_costs[COST_BINS], gap_costs[COST_BINS];
	struct tc_buf scratch;
};

static inline struct named *named_by(struct strace *s, word value)
{
	TC_GROW(s->named, s->named_capacity, value + (size_t)1);
	return &s->named[value];
}

/* If so, the log has both ends of a pipe or a socket pair that is made in it. */
static inline bool follows_children(const struct strace *s)
{
	return s->threads.keys.count > 1;
}

#define FIELD(name) tc_get(record, s->fields[name])

TC_INLINE int64_t number_in(const struct strace *s, const struct tc_record *record, size_t field)
{
	int64_t number;

	/* The result of every call that fails would take the slow way through tc_to_int. */
	if (!FIELD(field).size || TC_IS(FIELD(field), "-1"))
		return -1;
	return tc_to_int(FIELD(field), &number) ? number : -1;
}

/* word_of, but quick for the values that records repeat. */
TC_INLINE word word_in(struct strace *s, const struct tc_record *record, size_t field)
{
	const struct tc_str json = FIELD(field);

	if (!json.size)
		return 0;
	word *const recent = &s->recent_words[hash_of_ends(json) * ODD >> (64 - RECENT_BITS)];

	if (!tc_equal_padded(json, text_of(s->graph, *recent)))
		*recent = field == FILE_NAME ? file_word(s->graph, json) : word_of(s->graph, json);
	return *recent;
}

/* strace_calls.c */
void read_call(struct strace *s, const struct tc_record *record, struct call *call);

/* strace_edges.c. The subject of a channel is a thread's or a process's id, a word, or nothing. */
enum edge {
	BIRTH,
	ANY_FORK,
	EXIT,
	CHILD_EXIT,
	GROUP_EXIT,
	KILL,
	ENDING,
	NEWS,
	MADE,
	OPENED,
	AWAITED,
	UNLOCK,
	WAKE,
	TO_SERVER,
	TO_CLIENT,
	DATA,
	ROOM = 16
};

uint32_t channel_at(struct strace *s, const struct thread *thread, int32_t edge, int64_t subject,
		    int64_t within);
void signal_on(struct strace *s, const struct thread *thread, int64_t time, uint32_t channel);
uint32_t edge_channel(struct strace *s, const struct thread *thread, int32_t edge, int64_t subject);
void signal_edge(struct strace *s, const struct thread *thread, int64_t time, int32_t edge,
		 int64_t subject);
/* Adds the call's signals and waits, and may mark its item. */
void follow_edges(struct strace *s, struct thread *thread, struct call *call);
void follow_delivery(struct strace *s, struct thread *thread, struct tc_str signal, int64_t time);
/* Once all calls are in. */
void find_mutexes(struct strace *s);

/* strace_transfers.c */
/* What holds for a send or a receive whatever its result. */
void follow_transfer(struct strace *s, const struct thread *thread, struct call *call);
void follow_send(struct strace *s, struct thread *thread, struct call *call);
void follow_receive(struct strace *s, struct thread *thread, struct call *call);
void follow_connect(struct strace *s, struct thread *thread, const struct call *call);

/* strace_sockets.c */
/* The channel of the bytes that a call sends or receives, or with ROOM that of the room for them.
 */
uint32_t socket_channel(struct strace *s, const struct thread *thread, const struct call *call,
			int32_t room);
/* These may change the call's item, and give the patience of its wait. */
int64_t note_sent(struct strace *s, const struct thread *thread, struct call *call);
int64_t note_received(struct strace *s, const struct thread *thread, struct call *call);
/* The call listens, accepts or connects. */
void note_connection(struct strace *s, const struct thread *thread, const struct call *call);
/* Whether the other end of the call's socket may be in the trace. */
bool may_see_peer(struct strace *s, const struct thread *thread, const struct call *call);

/* strace_waits.c */
/* Call it first for every call. */
void check_streak(struct thread *thread, const struct call *call);
/* The call was idle, or a try that failed. */
void extend_streak(struct thread *thread, const struct call *call);
/* Since when the thread has waited for what the call gets. */
int64_t waiting_since(const struct thread *thread, const struct call *call);
/* The call got what the thread waited for. The wait needs only its channel, patience and flags. */
void end_streak(struct strace *s, struct thread *thread, const struct call *call, struct wait wait);
/* A long wait on a pipe or a socket also ends when the other end is closed. */
void guess_at_hang_up(struct strace *s, const struct thread *thread, const struct call *call,
		      struct wait wait);
/* Whether the thread's wait for what the call gets ended with a timer. */
bool has_slept(const struct thread *thread, const struct call *call);
void add_nap(struct strace *s, struct thread *thread, struct tc_interval time, struct item item);
void end_naps(struct strace *s, struct thread *thread);
/* The same, for a thread that ends with them. */
void end_last_naps(struct strace *s, struct thread *thread);
/* Gives a sleep's item what the thread tried before it. */
void explain_sleep(struct thread *thread, struct item *item);
void follow_look_up(struct strace *s, struct thread *thread, const struct call *call);

#endif
