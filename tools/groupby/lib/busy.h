/* The union of each group's intervals. Those that do not fit the budget wait in a sorter. */
#ifndef TC_BUSY_H
#define TC_BUSY_H

#include "hierarchy/lib/sorter.h"

struct tc_piece {
	int64_t start, end;
	uint32_t group;
};

struct tc_busy {
	struct tc_piece *intervals;
	size_t count, capacity, most; /* the capacity grows no further than `most` */
	struct tc_sorter earlier;     /* by group, then by start */
	bool has_earlier;

	size_t taken;	     /* of `intervals` */
	uint32_t last_group; /* of the piece that was taken last, or TC_NONE */
};

/* `budget` is in bytes. */
struct tc_busy tc_busy_within(struct tc_tool *t, size_t budget);
void tc_busy_add(struct tc_busy *busy, uint32_t group, int64_t start, int64_t end);
/* Ends the adding. tc_busy_take then gives the union, by group and start, until it is false. */
void tc_busy_unite(struct tc_busy *busy);
bool tc_busy_take(struct tc_busy *busy, struct tc_piece *piece);
void tc_busy_free(struct tc_busy *busy);

#endif
