/* The table of I/O calls: what each one does, and which of its arguments tell the bytes it moved.
 */
#ifndef CALLS_H
#define CALLS_H

#include "intern.h"

enum op { NO_OP, READ, WRITE, SYNC, METADATA, OTHER };

enum measure {
	NO_BYTES,  /* it moves none, or no tracer records them */
	RETURNED,  /* `ret` */
	ITEMS,	   /* `ret` items of `size` bytes */
	CHARACTER, /* one, unless it failed */
	WORD,	   /* those of an int, unless it failed */
	LINE_READ, /* `ret_len` */
	STRING,	   /* `str_len`, unless it failed */
	LINE,	   /* `s_len` and a newline, unless it failed */
};

struct call {
	enum op op;
	enum measure measure;
	const char *names; /* separated by blanks; with the wildcards of the shell */
};

/* Remembers the rows of the names that it was asked for. Starts as { 0 }. */
struct calls {
	struct tc_intern names;
	uint8_t *row_of; /* by the name's number */
	size_t capacity;
};

/* The row of a call, or NULL if it is not in the table. */
const struct call *calls_find(struct calls *calls, struct tc_str name);
void calls_free(struct calls *calls);

#endif
