/*
 * A run as strands of work that signal and wait for each other. A source (see source.h) builds it
 * in any order; replay.h then finds what the end waited for.
 */
#ifndef GRAPH_H
#define GRAPH_H

#include "hierarchy/lib/sorter.h"
#include "selftime/lib/interval.h"
#include "tape.h"

#define STATES(X)                                                                                  \
	X(COMPUTING, "computing")                                                                  \
	X(IO, "io")                                                                                \
	X(SLEEP, "sleep")                                                                          \
	X(TIMEOUT, "timeout")                                                                      \
	X(REMOTE, "remote")                                                                        \
	X(LOCK, "lock")                                                                            \
	X(COMMUNICATION, "communication")                                                          \
	X(GPU, "gpu")                                                                              \
	X(RUNNABLE, "runnable")                                                                    \
	X(UNKNOWN, "unknown")

enum state { STATES(TC_AS_ENUM) STATE_COUNT };

extern const char *const state_names[STATE_COUNT];

/* A JSON value's number in the graph. 0 stands for none; so it does for frames, items and the rest.
 */
typedef uint32_t word;

/* A call within the calls around it. */
struct frame {
	uint32_t caller;
	word name;
};

/*
 * A pattern that a wait is part of. One that GOES_ON keeps its state after the signal. A stall is a
 * wait for a delayed ACK, and is named for the one whose write is held back.
 */
enum mark { UNMARKED, GOES_ON, REPLY, OWN_STALL, PEER_STALL, CLIENT_STALL };

/* What a strand does for a while. It has no padding, since it is its own key. */
struct item {
	word name; /* 0 between calls */
	word cat, file, peer, op, error;
	uint32_t caller;   /* the frame around it */
	uint16_t state;	   /* enum state */
	uint8_t size_bits; /* of the bytes that it moves */
	uint8_t mark;	   /* enum mark */
};

/* One run of a program: a process, from its start or an exec to its end or its next exec. */
struct program {
	word name, command;
	uint32_t parent;
	bool has_exec;	      /* otherwise it is a fork of its parent */
	bool replaces_parent; /* by an exec */
	struct tc_interval life;
	int64_t process_end; /* that of the last program that replaces it, or its own */
	int64_t calls;
	int64_t between_calls; /* its threads' time there */
	int64_t cpu_time;      /* that of its whole process, or 0 if the trace does not tell */
};

/* A thread, for as long as it runs one program. */
struct strand {
	word ids; /* the members that its pieces get, each after a comma: pid, tid, rank and so on
		   */
	uint32_t program;
	bool ends_run; /* the run is not over before it is */
};

/* A mutex is a futex whose waiters also wake it, one at a time. A barrier is ended by all of its
 * signals, whichever is the last in a replay. */
enum channel_kind { OTHER_CHANNEL, MUTEX, FILE_LOCK, PIPE_END, BARRIER };

/* What signals go through. A wait on a channel is ended by its latest signal. */
struct channel {
	enum channel_kind kind;
	uint32_t standby; /* the channel that counts while this one has had no signal */
};

/* A strand's waits on one level do not overlap, but a wait may lie within one on another level. */
#define WAIT_LEVELS 4
#define ANY_DELAY INT64_MAX
#define LEAST_NET_SHARE 32

struct wait {
	struct tc_interval time;
	uint32_t channel;
	uint32_t item; /* what it was, if no signal in the trace ended it */
	/* A signal ended it only if no more than this much of the wait came after the signal. */
	int64_t patience;
	uint8_t level;
	bool needs_news; /* a signal from before the wait means nothing */
	bool is_guess;	 /* if no signal ended it, it was no wait, and the work within it stands */
};

/* A while at one item. */
struct spell {
	uint32_t item;
	uint32_t length; /* 0 for the last of a stretch, which lasts until the strand's next work */
};

/*
 * One strand's spells in a row, while they are gathered. They make a single step, so they need no
 * sorting, and a replay only adds them up. Starts as { 0 }.
 */
struct stretch {
	struct spell *spells;
	size_t count, capacity;
	int64_t start, latest; /* when the first spell began, and the last */
};

enum step_type { RESUME, SIGNAL, WAIT_END, WAIT_START, WORK, STEP_TYPES };

/* A moment in a strand. Those of one moment go in the order of their types. */
struct step {
	uint32_t strand, item;
	union {
		uint64_t spells; /* Of work: its stretch's place on the tape, from 1; or 0. */
		struct {	 /* Of the others. */
			uint32_t channel;
			uint16_t patience; /* in milliseconds, or UINT16_MAX for any */
			uint8_t level;
			bool needs_news : 1, is_guess : 1;
		};
	};
};

struct graph {
	struct tc_tool *tool;
	size_t memory; /* the budget for each of the things that can spill */

	struct tc_intern words;
	TC_MAP(struct frame) frames;
	struct tc_intern items;
	TC_MAP(struct channel) channels;
	struct program *programs;
	struct strand *strands;
	uint32_t program_count, strand_count;
	size_t program_capacity, strand_capacity;

	struct tc_sorter steps;
	struct tape spells;
	bool has_origin, has_steps;
	int64_t origin;		 /* what the steps' keys count from */
	struct tc_interval time; /* of the whole run */
	int64_t leftover; /* how long the trace goes on after the run, with processes that it left
			     behind */
	/* The tracer's own cost within each call, and between two calls. */
	int64_t call_cost, gap_cost;
};

void graph_init(struct graph *g, struct tc_tool *t, int64_t memory);
void graph_free(struct graph *g);

static inline word word_of(struct graph *g, struct tc_str json)
{
	return json.size ? tc_intern(&g->words, json) : 0;
}

static inline struct tc_str text_of(const struct graph *g, word value)
{
	return tc_interned(&g->words, value);
}

static inline struct item get_item(const struct graph *g, uint32_t number)
{
	return ((const struct item *)(const void *)g->items.bytes.at)[number];
}

uint32_t item_of(struct graph *g, struct item item);
/* Once the names have had their share of the memory, new files but channels go by their family. */
word file_word(struct graph *g, struct tc_str file);
uint32_t frame_of(struct graph *g, uint32_t caller, word name);
/* The channel with this key. A source's keys start with a number of its own choice. */
uint32_t channel_of(struct graph *g, struct tc_str key);
uint32_t add_program(struct graph *g, struct program program);
uint32_t add_strand(struct graph *g, struct strand strand);

/* Fails the tool if the time is too far from the others to be of the same run. */
bool fits_run(struct graph *g, int64_t time);
/* From this time on the strand is at the item, until its next work. Item 0 ends the strand. */
void add_work(struct graph *g, uint32_t strand, int64_t time, uint32_t item);
/*
 * The same, but far cheaper, for work that comes in order of time. The item is not 0. End the
 * stretch before the strand gets any other work.
 */
void add_spell(struct graph *g, uint32_t strand, struct stretch *stretch, int64_t time,
	       uint32_t item);
void end_stretch(struct graph *g, uint32_t strand, struct stretch *stretch);
void add_signal(struct graph *g, uint32_t strand, int64_t time, uint32_t channel);
void add_wait(struct graph *g, uint32_t strand, struct wait wait);
/*
 * What the strand does from the wait's end on is due to a signal alone, as a new thread is to its
 * start. The wait's own start is ignored.
 */
void add_cause(struct graph *g, uint32_t strand, struct wait wait);

static inline enum step_type type_of_key(int64_t key)
{
	return (enum step_type)(key & 7);
}

static inline int64_t time_of_key(const struct graph *g, int64_t key)
{
	return g->origin + (key >> 3);
}

static inline bool is_between_calls(const struct item *item)
{
	return !item->name && item->state == COMPUTING;
}

/*
 * A call or a gap between two, less the tracer's cost. That varies, so half as much again is taken
 * out. But a cheap call is not free: a little is left of it and of the gap after it.
 */
static inline int64_t net_length(const struct graph *g, bool is_gap, int64_t length)
{
	if (is_gap)
		return TC_MAX(length - g->gap_cost * 3 / 2, 0);
	const int64_t least = TC_MIN((length + g->gap_cost) / LEAST_NET_SHARE, length);

	return TC_MAX(length - g->call_cost * 3 / 2, least);
}

#endif
