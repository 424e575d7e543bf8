/* Gives sorted spans their parents and ids, and writes them. */
#ifndef NESTING_H
#define NESTING_H

#include "store.h"

/* Starts as { 0 }. The caller frees `open`. */
struct nesting {
	struct open_span *open; /* outermost first */
	size_t depth, capacity;
	uint64_t last_id;
	uint64_t crossings;	    /* spans that cross the end of another */
	struct tc_printed round_id; /* the last that ended in 0 */
};

/* Ids go on from those of an earlier store. */
void write_nested(struct nesting *n, struct store *store);

#endif
