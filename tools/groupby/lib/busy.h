/* The union of each group's intervals. Memory grows with the pieces that stay apart. */
#ifndef TC_BUSY_H
#define TC_BUSY_H

#include "tc.h"

struct tc_piece {
	int64_t start, end;
	uint32_t group;
};

/* Starts as { 0 }. */
struct tc_busy {
	struct tc_piece *intervals;
	size_t count, capacity;
};

void tc_busy_add(struct tc_busy *busy, struct tc_piece interval);
/* Joins the intervals that overlap, and sorts them by group and start. */
void tc_busy_unite(struct tc_busy *busy);

#endif
