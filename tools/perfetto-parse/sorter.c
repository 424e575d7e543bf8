#include "sorter.h"

#include "message.h"

#include <stdlib.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define SMALL_RUNS 512
#define LONGEST_HEADER 20

struct entry {
	int64_t ts;
	uint32_t offset, size; /* in the batch */
};

/* For each item a run has the time since the one before, the size, and the bytes. */
struct run {
	struct tc_spill_reader reader;
	int64_t ts; /* of its next item, with which reader.rest starts */
	size_t size;
};

/* Small batches sort within the cache, but too many runs merge slowly. */
static size_t batch_limit(const struct sorter *sorter)
{
	return TC_MIN(TC_MAX(sorter->budget / 16, 4 * KIB),
		      sorter->run_count < SMALL_RUNS ? MIB / 2 : 32 * MIB);
}

static const struct entry *end_of_rise(const struct entry *at, const struct entry *end)
{
	if (at < end)
		while (++at < end && at[-1].ts <= at->ts)
			continue;
	return at;
}

static struct entry *merge_rises(struct entry *to, const struct entry *left,
				 const struct entry *middle, const struct entry *end)
{
	const struct entry *right = middle;

	while (left < middle && right < end) {
		const bool takes_right = right->ts < left->ts;

		*to++ = *(takes_right ? right : left);
		right += takes_right;
		left += !takes_right;
	}
	to = mempcpy(to, left, (size_t)(middle - left) * sizeof(*to));
	return mempcpy(to, right, (size_t)(end - right) * sizeof(*to));
}

/* Each CPU's and thread's events come in order, so a merge of those stretches has little to do. */
static const struct entry *sort_batch(struct sorter *sorter)
{
	TC_GROW(sorter->spare_entries, sorter->spare_capacity, sorter->count);
	struct entry *from = sorter->entries, *into = sorter->spare_entries;

	while (end_of_rise(from, from + sorter->count) != from + sorter->count) {
		const struct entry *const end = from + sorter->count;
		struct entry *const merged = into;

		for (const struct entry *left = from; left < end;) {
			const struct entry *const middle = end_of_rise(left, end);
			const struct entry *const right_end = end_of_rise(middle, end);

			into = merge_rises(into, left, middle, right_end);
			left = right_end;
		}
		into = from;
		from = merged;
	}
	return from;
}

static void keep_run(struct sorter *sorter, struct tc_str bytes)
{
	TC_GROW(sorter->runs, sorter->run_capacity, sorter->run_count + 1);
	struct tc_spill_reader *const reader = &sorter->runs[sorter->run_count++].reader;

	/* The other half is for the batch, the merge's buffers, and the rest of the program. */
	if (sorter->resident + bytes.size <= sorter->budget / 2) {
		sorter->resident += bytes.size;
		tc_put(&reader->buffer, bytes);
		reader->rest = tc_content(&reader->buffer);
	} else if (!sorter_failed(sorter)) {
		reader->offset = sorter->spill.size;
		tc_spill_write(&sorter->spill, reader->offset, bytes);
		reader->end = sorter->spill.size;
	}
}

static void end_batch(struct sorter *sorter)
{
	if (!sorter->count)
		return;
	const struct entry *const sorted = sort_batch(sorter);
	struct tc_buf *const packed = &sorter->packed;
	int64_t previous = 0;

	for (const struct entry *entry = sorted; entry < sorted + sorter->count; entry++) {
		const struct tc_str item = { sorter->batch.at + entry->offset, entry->size };

		put_varint(packed, (uint64_t)(entry->ts - previous));
		put_varint(packed, item.size);
		tc_commit(packed, tc_print_padded(tc_room(packed, item.size), item));
		previous = entry->ts;
	}
	keep_run(sorter, tc_content(packed));
	sorter->count = sorter->batch.size = packed->size = 0;
}

void sorter_add(struct sorter *sorter, int64_t ts, struct tc_str item)
{
	TC_GROW(sorter->entries, sorter->capacity, sorter->count + 1);
	sorter->entries[sorter->count++] =
		(struct entry){ ts, (uint32_t)sorter->batch.size, (uint32_t)item.size };
	tc_put(&sorter->batch, item);
	if (sorter->batch.size + sorter->count * sizeof(struct entry) > batch_limit(sorter))
		end_batch(sorter);
}

static bool fill(struct sorter *sorter, struct run *run, size_t size)
{
	if (run->reader.rest.size >= size)
		return true;
	const size_t share = TC_MIN(TC_MAX(sorter->budget / 8 / sorter->run_count, KIB), 128 * KIB);

	return tc_spill_refill(&sorter->spill, &run->reader, TC_MAX(size, share));
}

/* Moves on to the run's next item. False at its end. */
static bool advance(struct sorter *sorter, struct run *run)
{
	struct tc_str *const rest = &run->reader.rest;

	if (run->size)
		*rest = (struct tc_str){ rest->at + run->size, rest->size - run->size };
	if (tc_spill_ended(&run->reader) || !fill(sorter, run, LONGEST_HEADER)) {
		tc_buf_free(&run->reader.buffer);
		return false;
	}
	run->ts += (int64_t)take_varint(rest);
	run->size = (size_t)take_varint(rest);
	return true;
}

static bool comes_before(const struct run *a, const struct run *b)
{
	return a->ts < b->ts || (a->ts == b->ts && a < b);
}

static void sift_down(struct sorter *sorter, size_t at)
{
	struct run **const heap = sorter->heap, *const moving = heap[at];

	for (size_t child; (child = 2 * at + 1) < sorter->heap_count; at = child) {
		child += child + 1 < sorter->heap_count &&
			 comes_before(heap[child + 1], heap[child]);
		if (comes_before(moving, heap[child]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

static void start_merge(struct sorter *sorter)
{
	end_batch(sorter);
	sorter->is_merging = true;
	sorter->heap = tc_zeroed(sorter->run_count, sizeof(struct run *));
	for (size_t i = 0; i < sorter->run_count; i++)
		if (advance(sorter, &sorter->runs[i]))
			sorter->heap[sorter->heap_count++] = &sorter->runs[i];
	for (size_t i = sorter->heap_count / 2; i--;)
		sift_down(sorter, i);
}

bool sorter_next(struct sorter *sorter, int64_t *ts, struct tc_str *item)
{
	if (!sorter->is_merging) {
		start_merge(sorter);
	} else if (sorter->heap_count) {
		if (!advance(sorter, sorter->heap[0]))
			sorter->heap[0] = sorter->heap[--sorter->heap_count];
		sift_down(sorter, 0);
	}
	struct run *const run = sorter->heap[0];

	if (!sorter->heap_count || sorter_failed(sorter) || !fill(sorter, run, run->size))
		return false;
	*ts = run->ts;
	*item = (struct tc_str){ run->reader.rest.at, run->size };
	return true;
}

void sorter_free(struct sorter *sorter)
{
	for (size_t i = 0; i < sorter->run_count; i++)
		tc_buf_free(&sorter->runs[i].reader.buffer);
	free(sorter->runs);
	free(sorter->heap);
	free(sorter->entries);
	free(sorter->spare_entries);
	tc_buf_free(&sorter->batch);
	tc_buf_free(&sorter->packed);
	tc_spill_close(&sorter->spill);
	*sorter = (struct sorter){ 0 };
}
