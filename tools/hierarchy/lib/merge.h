/* Reads a store's runs as one sorted sequence. */
#ifndef TC_MERGE_H
#define TC_MERGE_H

#include "store.h"

struct tc_merge {
	struct tc_store *store;
	uint32_t hand;			   /* of the lanes that it takes */
	struct tc_cursor *cursors, **heap; /* the heap has the next span on top */
	size_t count;
	bool started;
};

void tc_merge_init(struct tc_merge *merge, struct tc_store *store, uint32_t hand);
/* The next span and its payload, valid until the next call; NULL at the end or on a failure. */
const struct tc_span *tc_merge_next(struct tc_merge *merge, struct tc_str *payload);
void tc_merge_free(struct tc_merge *merge);

#endif
