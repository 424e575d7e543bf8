/*
 * Spreads the walk of a part's spans over cores. Each further hand is a fork, which shares the
 * sorted spans, visits some of the threads with empty sums, and writes partials of its own.
 */
#ifndef HANDS_H
#define HANDS_H

#include "evidence.h"

#define MOST_HANDS 64

/* Starts as { 0 }, but for the first two. */
struct hands {
	struct evidence *evidence;
	int64_t wanted;

	pipeline **forks;
	size_t count, capacity;
};

/* As the nest's `walk`. */
void walk_with_hands(void *hands);
/* The run fails if one of them did. */
void wait_for_hands(struct hands *hands);

#endif
