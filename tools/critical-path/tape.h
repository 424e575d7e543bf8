/* An array that only grows, and that goes to TMPDIR beyond a budget. Read it in either order. */
#ifndef TAPE_H
#define TAPE_H

#include "memory/lib/spill.h"
#include "tc.h"

/* Starts as { 0 }, but for the first three. */
struct tape {
	struct tc_tool *tool; /* fails if the disk does */
	size_t budget, element_size;
	uint64_t count;

	struct tc_buf tail; /* the elements from `spilled` on */
	uint64_t spilled;
	struct tc_spill spill;
	struct tc_spill_reader block; /* the spilled elements that were read last */
	uint64_t block_start;
};

/* Room for one more element, which is valid until the tape is used again. */
void *tape_add(struct tape *tape);
/* Valid as long. NULL if the disk has failed. */
const void *tape_at(struct tape *tape, uint64_t index);
void tape_free(struct tape *tape);

#endif
