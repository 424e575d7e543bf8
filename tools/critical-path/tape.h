/* An array that only grows, and that goes to TMPDIR beyond a budget. Read it in either order. */
#ifndef TAPE_H
#define TAPE_H

#include "memory/lib/spill.h"
#include "tc.h"

#define TAPE_BLOCKS 16

/* Starts as { 0 }, but for the first three. */
struct tape {
	struct tc_tool *tool; /* fails if the disk does */
	size_t budget, element_size;
	uint64_t count;

	struct tc_buf tail; /* the elements from `spilled` on */
	uint64_t spilled;
	struct tc_spill spill;
	struct tape_block { /* spilled elements that were read lately */
		uint64_t start;
		struct tc_spill_reader reader;
	} blocks[TAPE_BLOCKS];
};

/* Room for more elements, which is valid until the tape is used again. */
void *tape_extend(struct tape *tape, size_t count);

static inline void *tape_add(struct tape *tape)
{
	return tape_extend(tape, 1);
}

const void *tape_at_spilled(struct tape *tape, uint64_t index);

/* Valid as long. NULL if the disk has failed. */
static inline const void *tape_at(struct tape *tape, uint64_t index)
{
	return TC_UNLIKELY(index < tape->spilled) ?
		       tape_at_spilled(tape, index) :
		       tape->tail.at + (index - tape->spilled) * tape->element_size;
}

void tape_free(struct tape *tape);

#endif
