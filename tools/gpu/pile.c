#include "pile.h"

#include <stdlib.h>

#define FEWEST_ENTRIES 4
#define LONGEST_READ ((size_t)256 << 10)

/* A sorted batch. Its next entry is at the front of reader.rest. */
struct run {
	struct tc_spill_reader reader;
	int64_t marked; /* how many bytes were left at the mark */
};

void pile_init(struct pile *pile, struct tc_tool *tool, size_t entry_size, pile_order *order,
	       size_t budget)
{
	*pile = (struct pile){ .tool = tool,
			       .entry_size = entry_size,
			       .limit = TC_MAX(budget / entry_size, FEWEST_ENTRIES),
			       .order = order };
}

static struct tc_str sorted_batch(struct pile *pile)
{
	const size_t size = pile->entry_size;
	size_t in_order = 1;

	while (in_order < pile->count &&
	       pile->order(pile->batch + (in_order - 1) * size, pile->batch + in_order * size) <= 0)
		in_order++;
	if (in_order < pile->count)
		qsort(pile->batch, pile->count, size, pile->order);
	return (struct tc_str){ pile->batch, pile->count * size };
}

static struct tc_spill_reader *new_run(struct pile *pile)
{
	TC_GROW(pile->runs, pile->run_capacity, pile->run_count + 1);
	return &pile->runs[pile->run_count++].reader;
}

static void spill_batch(struct pile *pile)
{
	struct tc_spill_reader *const reader = new_run(pile);

	reader->offset = pile->spill.size;
	if (!tc_spill_write(&pile->spill, reader->offset, sorted_batch(pile)))
		tc_fail(pile->tool, "%s", pile->spill.failure.at);
	reader->end = pile->spill.size;
	pile->count = 0;
}

void pile_add(struct pile *pile, const void *entry)
{
	if (pile->count == pile->limit)
		spill_batch(pile);
	if (pile->count == pile->capacity) {
		pile->capacity = TC_MIN(2 * pile->capacity + 256, pile->limit);
		pile->batch = tc_resize(pile->batch, pile->capacity, pile->entry_size);
	}
	memcpy(pile->batch + pile->count++ * pile->entry_size, entry, pile->entry_size);
}

/* The runs share the memory that the batch had. */
static bool has_entry(struct pile *pile, struct run *run)
{
	if (run->reader.rest.size)
		return true;
	const size_t share = TC_MIN(pile->limit / pile->run_count, LONGEST_READ / pile->entry_size);

	if (!tc_spill_refill(&pile->spill, &run->reader, TC_MAX(share, 1) * pile->entry_size))
		return tc_fail(pile->tool, "%s", pile->spill.failure.at);
	return run->reader.rest.size;
}

static bool comes_before(const struct pile *pile, const struct run *a, const struct run *b)
{
	return pile->order(a->reader.rest.at, b->reader.rest.at) < 0;
}

static void sink(struct pile *pile, size_t at)
{
	struct run **const heap = pile->heap;

	for (size_t child; (child = 2 * at + 1) < pile->heap_count; at = child) {
		struct run *const parent = heap[at];

		if (child + 1 < pile->heap_count &&
		    comes_before(pile, heap[child + 1], heap[child]))
			child++;
		if (!comes_before(pile, heap[child], parent))
			return;
		heap[at] = heap[child];
		heap[child] = parent;
	}
}

static void build_heap(struct pile *pile)
{
	pile->heap_count = 0;
	for (size_t i = 0; i < pile->run_count; i++)
		if (has_entry(pile, &pile->runs[i]))
			pile->heap[pile->heap_count++] = &pile->runs[i];
	for (size_t i = pile->heap_count / 2; i--;)
		sink(pile, i);
}

void pile_sort(struct pile *pile)
{
	if (pile->run_count) {
		spill_batch(pile);
		free(pile->batch);
		pile->batch = NULL;
	} else if (pile->count) {
		new_run(pile)->rest = sorted_batch(pile);
	}
	pile->heap = tc_zeroed(pile->run_count, sizeof(struct run *));
	build_heap(pile);
}

const void *pile_peek(const struct pile *pile)
{
	return pile->heap_count && tc_ok(pile->tool) ? pile->heap[0]->reader.rest.at : NULL;
}

void pile_pop(struct pile *pile)
{
	struct run *const run = pile->heap[0];

	run->reader.rest.at += pile->entry_size;
	run->reader.rest.size -= pile->entry_size;
	if (!has_entry(pile, run))
		pile->heap[0] = pile->heap[--pile->heap_count];
	sink(pile, 0);
}

void pile_mark(struct pile *pile)
{
	for (size_t i = 0; i < pile->run_count; i++) {
		const struct tc_spill_reader *const reader = &pile->runs[i].reader;

		pile->runs[i].marked = reader->end - reader->offset + (int64_t)reader->rest.size;
	}
}

void pile_return(struct pile *pile)
{
	for (size_t i = 0; i < pile->run_count; i++) {
		struct tc_spill_reader *const reader = &pile->runs[i].reader;
		const int64_t left = pile->runs[i].marked;

		if (pile->batch) {
			const char *const end = pile->batch + pile->count * pile->entry_size;

			reader->rest = tc_between(end - left, end);
		} else {
			reader->rest.size = 0;
			reader->offset = reader->end - left;
		}
	}
	build_heap(pile);
}

void pile_clear(struct pile *pile)
{
	for (size_t i = 0; i < pile->run_count; i++)
		tc_buf_free(&pile->runs[i].reader.buffer);
	free(pile->runs);
	free(pile->heap);
	free(pile->batch);
	tc_spill_close(&pile->spill);
	*pile = (struct pile){ .tool = pile->tool,
			       .entry_size = pile->entry_size,
			       .limit = pile->limit,
			       .order = pile->order };
}
