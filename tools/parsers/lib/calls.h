/* The table of known calls: which are I/O, what they move, and which only wait. */
#ifndef TC_CALLS_H
#define TC_CALLS_H

#include "intern.h"

/* The `file` of a socket that the trace does not tell from others. */
#define TC_SOME_SOCKET "socket:[]"

enum tc_op { TC_OP_NONE, TC_OP_READ, TC_OP_WRITE, TC_OP_SYNC, TC_OP_METADATA, TC_OP_OTHER };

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

/* The field `op` as JSON; empty for TC_OP_NONE. */
struct tc_str tc_op_json(enum tc_op op);

#endif
