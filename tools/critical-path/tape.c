#include "tape.h"

#define BLOCK_ELEMENTS 4096

void *tape_add(struct tape *tape)
{
	if (TC_UNLIKELY(tape->tail.size > tape->budget)) {
		if (!tc_spill_write(&tape->spill, tape->spill.size, tc_content(&tape->tail)))
			tc_fail(tape->tool, "%s", tape->spill.failure.at);
		tape->spilled = tape->count;
		tape->tail.size = 0;
	}
	void *const element = tc_room(&tape->tail, tape->element_size);

	tape->tail.size += tape->element_size;
	tape->count++;
	return element;
}

static bool load_block(struct tape *tape, uint64_t start)
{
	const uint64_t count = TC_MIN(BLOCK_ELEMENTS, tape->spilled - start);

	tape->block_start = start;
	tape->block.rest.size = 0;
	tape->block.offset = (int64_t)(start * tape->element_size);
	tape->block.end = (int64_t)((start + count) * tape->element_size);
	return tc_spill_refill(&tape->spill, &tape->block, count * tape->element_size) ||
	       tc_fail(tape->tool, "%s", tape->spill.failure.at);
}

const void *tape_at(struct tape *tape, uint64_t index)
{
	if (!tc_ok(tape->tool))
		return NULL;
	if (index >= tape->spilled)
		return tape->tail.at + (index - tape->spilled) * tape->element_size;
	const uint64_t start = index - index % BLOCK_ELEMENTS;
	const size_t offset = (index - start) * tape->element_size;

	if ((start != tape->block_start || offset >= tape->block.rest.size) &&
	    !load_block(tape, start))
		return NULL;
	return tape->block.rest.at + offset;
}

void tape_free(struct tape *tape)
{
	tc_buf_free(&tape->tail);
	tc_buf_free(&tape->block.buffer);
	tc_spill_close(&tape->spill);
}
