/*
 * Sorts items, which are byte strings, within a memory budget: by key, then by `order`, then by
 * arrival. A full batch is sorted and packed into a run, which stays in memory while there is room
 * and is spilled after that. Reading merges the runs.
 */
#ifndef TC_SORTER_H
#define TC_SORTER_H

#include "memory/lib/spill.h"
#include "tc.h"

/* Starts as { 0 }, but for the first three. */
struct tc_sorter {
	struct tc_tool *tool; /* fails if the disk does */
	size_t budget;	      /* in bytes; it may change between adds */
	/* May be NULL. With it, items are aligned for structs, and sizes must be multiples of 8. */
	int (*order)(const void *a, const void *b);

	/* While reading: the next item, which is padded and valid until the sorter moves on. */
	struct tc_str item;
	int64_t key;

	struct tc_sort_entry *entries, *spare_entries;
	size_t count, capacity, spare_capacity;
	struct tc_buf batch, packed;

	struct tc_spill spill;
	struct tc_sort_run *runs, **heap; /* the run with the first item is on top */
	size_t run_count, run_capacity, heap_count;
	size_t resident; /* bytes of the runs in memory */
	bool has_mark;
};

void tc_sorter_add(struct tc_sorter *sorter, int64_t key, struct tc_str item);
/* Ends the adding, and starts the reading. */
void tc_sorter_sort(struct tc_sorter *sorter);

/* The next item's bytes. NULL after the last, or once the tool has failed. */
static inline const void *tc_sorter_peek(const struct tc_sorter *sorter)
{
	return tc_ok(sorter->tool) ? sorter->item.at : NULL;
}

void tc_sorter_pop(struct tc_sorter *sorter);
/* The first remembers how far the reading has come, and the second goes back there. */
void tc_sorter_mark(struct tc_sorter *sorter);
void tc_sorter_rewind(struct tc_sorter *sorter);
/* Frees the items, and leaves the sorter ready for more. */
void tc_sorter_clear(struct tc_sorter *sorter);

#endif
