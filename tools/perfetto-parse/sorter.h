/*
 * Sorts items by time, equal times in the order of arrival, within a memory budget. A full batch is
 * sorted and packed into a run, which stays in memory while there is room and is spilled after.
 */
#ifndef SORTER_H
#define SORTER_H

#include "hierarchy/lib/spill.h"

/* Starts as { 0 }, but for `budget`. After a failure, spill.failure has the message. */
struct sorter {
	size_t budget;
	struct tc_spill spill;

	struct entry *entries, *spare_entries;
	size_t count, capacity, spare_capacity;
	struct tc_buf batch, packed;

	struct run *runs, **heap; /* the heap has the earliest item on top */
	size_t run_count, run_capacity, heap_count;
	size_t resident; /* bytes of the runs in memory */
	bool is_merging;
};

/* `ts` is 0 or more. */
void sorter_add(struct sorter *sorter, int64_t ts, struct tc_str item);
/* For after the last add. The item is padded, and valid until the next call. */
bool sorter_next(struct sorter *sorter, int64_t *ts, struct tc_str *item);
void sorter_free(struct sorter *sorter);

static inline bool sorter_failed(const struct sorter *sorter)
{
	return sorter->spill.failure.size;
}

#endif
