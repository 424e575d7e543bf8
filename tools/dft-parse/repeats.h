/*
 * Finds the lines that a forked worker wrote again from its parent's buffer. A thread's spans come
 * in the order of their ends, so only one that is behind its thread has to be looked for.
 */
#ifndef REPEATS_H
#define REPEATS_H

#include "event.h"

/* Starts as { 0 }. It remembers each thread's latest spans, within a fixed total. */
struct repeats {
	struct history *threads;
	size_t capacity, total_room;
	struct tc_intern stragglers; /* the spans that came out of order */
};

/* Whether the span has been seen before; it has now. */
bool is_repeat(struct repeats *repeats, const struct event *span);
/* Leaves it empty and usable. */
void repeats_free(struct repeats *repeats);

#endif
