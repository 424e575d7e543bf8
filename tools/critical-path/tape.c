#include "tape.h"

#define BLOCK_ELEMENTS 512

void *tape_extend(struct tape *tape, size_t count)
{
	if (TC_UNLIKELY(tape->tail.size > tape->budget)) {
		if (!tc_spill_write(&tape->spill, tape->spill.size, tc_content(&tape->tail)))
			tc_fail(tape->tool, "%s", tape->spill.failure.at);
		tape->spilled = tape->count;
		tape->tail.size = 0;
	}
	void *const elements = tc_room(&tape->tail, count * tape->element_size);

	tape->tail.size += count * tape->element_size;
	tape->count += count;
	return elements;
}

static bool load_block(struct tape *tape, struct tape_block *block, uint64_t start)
{
	const uint64_t count = TC_MIN(BLOCK_ELEMENTS, tape->spilled - start);

	block->start = start;
	block->reader.rest.size = 0;
	block->reader.offset = (int64_t)(start * tape->element_size);
	block->reader.end = (int64_t)((start + count) * tape->element_size);
	return tc_spill_refill(&tape->spill, &block->reader, count * tape->element_size) ||
	       tc_fail(tape->tool, "%s", tape->spill.failure.at);
}

const void *tape_at_spilled(struct tape *tape, uint64_t index)
{
	struct tape_block *const block = &tape->blocks[index / BLOCK_ELEMENTS % TAPE_BLOCKS];
	const uint64_t start = index - index % BLOCK_ELEMENTS;
	const size_t offset = (index - start) * tape->element_size;
	const bool is_loaded = start == block->start && offset < block->reader.rest.size;

	return tc_ok(tape->tool) && (is_loaded || load_block(tape, block, start)) ?
		       block->reader.rest.at + offset :
		       NULL;
}

void tape_free(struct tape *tape)
{
	tc_buf_free(&tape->tail);
	for (size_t i = 0; i < TAPE_BLOCKS; i++)
		tc_buf_free(&tape->blocks[i].reader.buffer);
	tc_spill_close(&tape->spill);
}
