/* Joins Chrome's begin and end events: B/E on a thread, b/e and S/F by their id. */
#ifndef PAIRS_H
#define PAIRS_H

#include "writer.h"

struct pairs {
	struct writer *writer;
	struct tc_scanner scanner; /* for a begin that was kept as text */
	struct begin *begins;	   /* [0] is never used: it ends a list */
	size_t count, capacity;
	uint32_t first_free, open_asyncs;

	struct tc_intern ids;
	uint32_t *open_by_id; /* the latest begin of each */
	size_t id_capacity;
	struct tc_buf key;
	uint64_t unmatched, unfinished, misnamed;
};

/* The event's kind is TC_SPAN or TC_ASYNC. */
void pairs_begin(struct pairs *pairs, const struct event *event);
void pairs_end(struct pairs *pairs, const struct event *event);
/* At a file's end: writes what was never closed. */
void pairs_finish(struct pairs *pairs);
void pairs_free(struct pairs *pairs);

#endif
