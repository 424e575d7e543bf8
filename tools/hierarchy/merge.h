/* Reads a store's runs as one sorted sequence. */
#ifndef MERGE_H
#define MERGE_H

#include "store.h"

struct merge {
	struct store *store;
	struct cursor *cursors, **heap; /* the heap has the next span on top */
	size_t count;
	bool started;
};

void merge_init(struct merge *merge, struct store *store);
/* The next span and its members, valid until the next call; NULL at the end or on a failure. */
const struct span *merge_next(struct merge *merge, struct tc_str *members);
void merge_free(struct merge *merge);

#endif
