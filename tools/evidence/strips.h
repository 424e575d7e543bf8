/* A device's states over time, in strips that widen as its window grows. */
#ifndef STRIPS_H
#define STRIPS_H

#include "selftime/lib/interval.h"
#include "table.h"

#define STRIPS 128

/* Starts as { 0 }. */
struct strips {
	int64_t start;
	tc_wide width;
	struct series {
		word name, cause;
		tc_wide times[STRIPS];
	} * series;
	size_t count, capacity;
};

/* The first state's start is the time 0. */
void strips_add(struct strips *strips, word name, word cause, struct tc_interval time);
/* Adds rows with the keys index, width (in microseconds), name and cause. */
void strips_report(const struct strips *strips, struct table *table);
void strips_free(struct strips *strips);

#endif
