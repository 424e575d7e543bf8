/* The table of known calls: which are I/O, what they move, and which only wait. */
#ifndef TC_CALLS_H
#define TC_CALLS_H

#include "intern.h"

/* The `file` of a socket that the trace does not tell from others. */
#define TC_SOME_SOCKET "socket:[]"

/*
 * How the `file` of a pipe, a socket or a terminal starts; it also serves as a pattern. A call on
 * such a channel lasts until the other end acts, so it is a wait and no I/O.
 */
#define TC_CHANNELS "pipe:|socket:|anon_inode:|/dev/pts/|/dev/ptmx|/dev/tty|/dev/console|/dev/stdin"

enum tc_op {
	TC_OP_NONE,
	TC_OP_READ,
	TC_OP_WRITE,
	TC_OP_SYNC,
	TC_OP_METADATA,
	TC_OP_OTHER,
	TC_OP_LOCK /* it waits until a file's lock is free, which is no I/O */
};

/* How a call's second argument, its command, says that it waits for a lock. */
enum tc_locking { TC_NEVER_LOCKS, TC_LOCKS_AS_FCNTL, TC_LOCKS_AS_FLOCK, TC_LOCKS_AS_LOCKF };
/* Those commands of fcntl, as Linux numbers them on most CPUs. */
enum { TC_SETLKW = 7, TC_SETLKW64 = 14, TC_OFD_SETLKW = 38 };

/* Where the bytes that a call moved are to be found. The names are DFTracer's. */
enum tc_moves {
	TC_MOVES_UNKNOWN,   /* it moves none, or no tracer records them */
	TC_MOVES_RESULT,    /* `ret` */
	TC_MOVES_ITEMS,	    /* `ret` items of `size` bytes */
	TC_MOVES_CHARACTER, /* one, unless it failed */
	TC_MOVES_WORD,	    /* those of an int, unless it failed */
	TC_MOVES_LINE_READ, /* `ret_len` */
	TC_MOVES_STRING,    /* `str_len`, unless it failed */
	TC_MOVES_LINE,	    /* `s_len` and a newline, unless it failed */
};

/* What a call does to the position in its file. */
enum tc_position {
	TC_IGNORES_POSITION,
	TC_OPENS,
	TC_CLOSES,
	TC_SEEKS,	    /* by its offset and whence, where the trace has them */
	TC_SEEKS_TO_RESULT, /* the same, and it returns the new position */
	TC_REWINDS,
	TC_USES_POSITION, /* it transfers from there, and moves it on */
	TC_HAS_OFFSET,	  /* it transfers from an offset of its own, and leaves the position */
};

struct tc_call {
	const char *names; /* separated by blanks; with the wildcards of the shell */
	enum tc_op op;
	enum tc_moves moves;
	enum tc_position position;
	enum tc_locking locking;
	bool is_copy;	/* it also does the opposite of its op, to another file */
	bool is_wait;	/* it does no work, but waits for a timer or for another thread */
	bool is_socket; /* it works on nothing else */
};

/* The call of that name, or NULL if it is unknown. This searches the whole table. */
const struct tc_call *tc_call_named(struct tc_str name);

/* A cache for tc_call_named. Starts as { 0 }. */
struct tc_calls {
	TC_MAP(const struct tc_call *) by_name;
};

/* tc_call_named, quick enough for every record. */
const struct tc_call *tc_calls_find(struct tc_calls *calls, struct tc_str name);
void tc_calls_free(struct tc_calls *calls);

/*
 * Whether a function or a layer only waits for a timer or another thread. A name that is not in the
 * table is judged by the words in it, as cudaStreamSynchronize is. `name` may be NULL.
 */
bool tc_only_waits(const char *name);

/* The call's op, or TC_OP_LOCK. The command is 0 or less if the trace does not give it. */
enum tc_op tc_op_with_command(const struct tc_call *call, int64_t command);
/* Whether the file is one of TC_CHANNELS. */
bool tc_is_channel(struct tc_str file);

/* The field `op` as JSON; empty for TC_OP_NONE. */
struct tc_str tc_op_json(enum tc_op op);

#endif
