/* Entries of one size, added in any order and then read in sorted order, within a memory budget. */
#ifndef PILE_H
#define PILE_H

#include "hierarchy/lib/spill.h"
#include "tc.h"

/* It must tell apart any two entries that differ, or the budget could change the result. */
typedef int pile_order(const void *a, const void *b);

struct pile {
	struct tc_tool *tool; /* fails if the disk does */
	size_t entry_size, limit;
	pile_order *order;

	char *batch; /* the entries that are not spilled */
	size_t count, capacity;
	struct tc_spill spill;
	struct run *runs, **heap; /* the heap has the first entry on top */
	size_t run_count, run_capacity, heap_count;
};

void pile_init(struct pile *pile, struct tc_tool *tool, size_t entry_size, pile_order *order,
	       size_t budget);
void pile_add(struct pile *pile, const void *entry);
/* Ends the adding, and starts the reading. */
void pile_sort(struct pile *pile);
/* The next entry, or NULL. It is valid until the pile moves on. */
const void *pile_peek(const struct pile *pile);
void pile_pop(struct pile *pile);
/* Remembers how far the reading has come, and goes back there. */
void pile_mark(struct pile *pile);
void pile_return(struct pile *pile);
/* Frees the entries, and leaves the pile ready for more. */
void pile_clear(struct pile *pile);

#endif
