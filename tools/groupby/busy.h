/* The union of each group's intervals. Memory grows with the pieces that stay apart. */
#ifndef BUSY_H
#define BUSY_H

#include "tc.h"

struct interval {
	int64_t start, end;
	uint32_t group;
};

/* Starts as { 0 }. */
struct busy {
	struct interval *intervals;
	size_t count, capacity;
};

void busy_add(struct busy *busy, struct interval interval);
/* Leaves the intervals apart, by group and start. */
void busy_unite(struct busy *busy);

#endif
