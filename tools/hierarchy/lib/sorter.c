#include "sorter.h"

#include "parsers/lib/protobuf.h"

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define SMALL_RUNS 512
#define LONGEST_HEADER 24
#define ALIGNMENT 8

struct tc_sort_entry {
	int64_t key;
	uint32_t offset, size; /* in the batch */
};

struct head {
	int64_t key;
	size_t size;
	bool exists;
};

/* Each item of a run follows a header: its key less the one before, its size, and any padding. */
struct tc_sort_run {
	struct tc_spill_reader reader;
	struct head head; /* of the item with which reader.rest starts */
	struct head marked_head;
	int64_t left_at_mark; /* in bytes */
};

/* Small batches sort within the cache, but too many runs merge slowly. */
static size_t batch_limit(const struct tc_sorter *sorter)
{
	return TC_MIN(TC_MAX(sorter->budget / 16, 4 * KIB),
		      sorter->run_count < SMALL_RUNS ? MIB / 2 : 32 * MIB);
}

TC_INLINE bool entry_is_before(const struct tc_sorter *sorter, const struct tc_sort_entry *a,
			       const struct tc_sort_entry *b)
{
	if (a->key == b->key && sorter->order)
		return sorter->order(sorter->batch.at + a->offset, sorter->batch.at + b->offset) <
		       0;
	return a->key < b->key;
}

/* A rise is a stretch of entries that are in order already. */
static const struct tc_sort_entry *end_of_rise(const struct tc_sorter *sorter,
					       const struct tc_sort_entry *at,
					       const struct tc_sort_entry *end)
{
	if (at < end)
		while (++at < end && !entry_is_before(sorter, at, at - 1))
			continue;
	return at;
}

static struct tc_sort_entry *merge_rises(const struct tc_sorter *sorter, struct tc_sort_entry *to,
					 const struct tc_sort_entry *left,
					 const struct tc_sort_entry *middle,
					 const struct tc_sort_entry *end)
{
	const struct tc_sort_entry *right = middle;

	while (left < middle && right < end) {
		const bool takes_right = entry_is_before(sorter, right, left);

		*to++ = *(takes_right ? right : left);
		right += takes_right;
		left += !takes_right;
	}
	to = mempcpy(to, left, (size_t)(middle - left) * sizeof(*to));
	return mempcpy(to, right, (size_t)(end - right) * sizeof(*to));
}

/* Each CPU's and thread's events come in order, so merging the rises has little to do. */
static const struct tc_sort_entry *sort_batch(struct tc_sorter *sorter)
{
	TC_GROW(sorter->spare_entries, sorter->spare_capacity, sorter->count);
	struct tc_sort_entry *from = sorter->entries, *into = sorter->spare_entries;

	while (end_of_rise(sorter, from, from + sorter->count) != from + sorter->count) {
		const struct tc_sort_entry *const end = from + sorter->count;
		struct tc_sort_entry *const merged = into;

		for (const struct tc_sort_entry *left = from; left < end;) {
			const struct tc_sort_entry *const middle = end_of_rise(sorter, left, end);
			const struct tc_sort_entry *const right_end =
				end_of_rise(sorter, middle, end);

			into = merge_rises(sorter, into, left, middle, right_end);
			left = right_end;
		}
		into = from;
		from = merged;
	}
	return from;
}

/* Takes what is in `packed`. */
static void keep_run(struct tc_sorter *sorter)
{
	const struct tc_str bytes = tc_content(&sorter->packed);

	TC_GROW(sorter->runs, sorter->run_capacity, sorter->run_count + 1);
	struct tc_spill_reader *const reader = &sorter->runs[sorter->run_count++].reader;

	/* The other half is for the batch, the merge's buffers, and the rest of the program. */
	if (sorter->resident + bytes.size <= sorter->budget / 2) {
		sorter->resident += bytes.size;
		reader->buffer = sorter->packed;
		reader->buffer.capacity = bytes.size + TC_PAD;
		reader->buffer.at = tc_resize(reader->buffer.at, reader->buffer.capacity, 1);
		sorter->packed = (struct tc_buf){ 0 };
		reader->rest = tc_content(&reader->buffer);
	} else if (tc_ok(sorter->tool)) {
		reader->offset = sorter->spill.size;
		if (!tc_spill_write(&sorter->spill, reader->offset, bytes))
			tc_fail_to_write(&sorter->tool->log, "%s", sorter->spill.failure.at);
		reader->end = sorter->spill.size;
	}
}

static void end_batch(struct tc_sorter *sorter)
{
	if (!sorter->count)
		return;
	const struct tc_sort_entry *const sorted = sort_batch(sorter);
	struct tc_buf *const packed = &sorter->packed;
	int64_t previous = 0;

	tc_room(packed, sorter->batch.size + sorter->count * LONGEST_HEADER);
	for (const struct tc_sort_entry *entry = sorted; entry < sorted + sorter->count; entry++) {
		const struct tc_str item = { sorter->batch.at + entry->offset, entry->size };

		tc_put_varint(packed, (uint64_t)entry->key - (uint64_t)previous);
		tc_put_varint(packed, item.size);
		if (sorter->order) {
			memset(tc_room(packed, ALIGNMENT), 0, ALIGNMENT);
			packed->size += -packed->size % ALIGNMENT;
		}
		tc_commit(packed, tc_print_padded(tc_room(packed, item.size), item));
		previous = entry->key;
	}
	keep_run(sorter);
	sorter->count = sorter->batch.size = packed->size = 0;
}

void tc_sorter_add(struct tc_sorter *sorter, int64_t key, struct tc_str item)
{
	TC_GROW(sorter->entries, sorter->capacity, sorter->count + 1);
	sorter->entries[sorter->count++] =
		(struct tc_sort_entry){ key, (uint32_t)sorter->batch.size, (uint32_t)item.size };
	tc_put(&sorter->batch, item);
	if (sorter->batch.size + sorter->count * sizeof(struct tc_sort_entry) > batch_limit(sorter))
		end_batch(sorter);
}

static void refill(struct tc_sorter *sorter, struct tc_sort_run *run, size_t size)
{
	const size_t share = TC_MIN(TC_MAX(sorter->budget / 8 / sorter->run_count, KIB), 128 * KIB);

	if (tc_ok(sorter->tool) &&
	    !tc_spill_refill(&sorter->spill, &run->reader, TC_MAX(size, share)))
		tc_fail_to_write(&sorter->tool->log, "%s", sorter->spill.failure.at);
}

/* Brings the run's next `size` bytes into reader.rest, or all that are left. */
TC_INLINE bool fill(struct tc_sorter *sorter, struct tc_sort_run *run, size_t size)
{
	return run->reader.rest.size >= size || (refill(sorter, run, size), tc_ok(sorter->tool));
}

/* Reads the header that reader.rest starts with. Only `order` needs the item itself so soon. */
TC_INLINE void read_head(struct tc_sorter *sorter, struct tc_sort_run *run)
{
	struct tc_str *const rest = &run->reader.rest;
	uint64_t step = 0, size = 0;

	if (tc_spill_ended(&run->reader) || !fill(sorter, run, LONGEST_HEADER)) {
		run->head = (struct head){ 0 };
		if (!sorter->has_mark)
			tc_buf_free(&run->reader.buffer);
		return;
	}
	const char *const header = rest->at;

	tc_take_varint(rest, &step);
	tc_take_varint(rest, &size);
	run->head = (struct head){ (int64_t)((uint64_t)run->head.key + step), (size_t)size, true };
	if (sorter->order) {
		tc_take_bytes(rest, (size_t)(header - rest->at) % ALIGNMENT);
		run->head.exists = fill(sorter, run, run->head.size);
	}
}

TC_INLINE bool run_is_before(const struct tc_sorter *sorter, const struct tc_sort_run *a,
			     const struct tc_sort_run *b)
{
	if (a->head.key != b->head.key)
		return a->head.key < b->head.key;
	const int order = sorter->order ? sorter->order(a->reader.rest.at, b->reader.rest.at) : 0;

	return order ? order < 0 : a < b;
}

TC_INLINE void sift_down(struct tc_sorter *sorter, size_t at)
{
	struct tc_sort_run **const heap = sorter->heap, *const moving = heap[at];
	const size_t count = sorter->heap_count;

	for (size_t child; (child = 2 * at + 1) < count; at = child) {
		child += child + 1 < count && run_is_before(sorter, heap[child + 1], heap[child]);
		if (run_is_before(sorter, moving, heap[child]))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

TC_INLINE void show_first_item(struct tc_sorter *sorter)
{
	struct tc_sort_run *const run = sorter->heap[0];

	if (sorter->heap_count && fill(sorter, run, run->head.size)) {
		sorter->key = run->head.key;
		sorter->item = (struct tc_str){ run->reader.rest.at, run->head.size };
	} else {
		sorter->item = (struct tc_str){ 0 };
	}
}

static void build_heap(struct tc_sorter *sorter)
{
	sorter->heap_count = 0;
	for (size_t i = 0; i < sorter->run_count; i++)
		if (sorter->runs[i].head.exists)
			sorter->heap[sorter->heap_count++] = &sorter->runs[i];
	for (size_t i = sorter->heap_count / 2; i--;)
		sift_down(sorter, i);
	show_first_item(sorter);
}

void tc_sorter_sort(struct tc_sorter *sorter)
{
	end_batch(sorter);
	sorter->heap = tc_zeroed(sorter->run_count + 1, sizeof(struct tc_sort_run *));
	for (size_t i = 0; i < sorter->run_count; i++)
		read_head(sorter, &sorter->runs[i]);
	build_heap(sorter);
}

void tc_sorter_pop(struct tc_sorter *sorter)
{
	struct tc_sort_run *const run = sorter->heap[0];

	tc_take_bytes(&run->reader.rest, run->head.size);
	read_head(sorter, run);
	if (!run->head.exists)
		sorter->heap[0] = sorter->heap[--sorter->heap_count];
	sift_down(sorter, 0);
	show_first_item(sorter);
}

void tc_sorter_mark(struct tc_sorter *sorter)
{
	sorter->has_mark = true;
	for (size_t i = 0; i < sorter->run_count; i++) {
		struct tc_sort_run *const run = &sorter->runs[i];

		run->marked_head = run->head;
		run->left_at_mark =
			run->reader.end - run->reader.offset + (int64_t)run->reader.rest.size;
	}
}

void tc_sorter_rewind(struct tc_sorter *sorter)
{
	for (size_t i = 0; i < sorter->run_count; i++) {
		struct tc_sort_run *const run = &sorter->runs[i];
		struct tc_spill_reader *const reader = &run->reader;

		run->head = run->marked_head;
		if (!run->head.exists)
			continue;
		if (reader->end) {
			reader->rest.size = 0;
			reader->offset = reader->end - run->left_at_mark;
			run->head.exists = fill(sorter, run, sorter->order ? run->head.size : 0);
		} else {
			const char *const end = reader->buffer.at + reader->buffer.size;

			reader->rest = tc_between(end - run->left_at_mark, end);
		}
	}
	build_heap(sorter);
}

void tc_sorter_clear(struct tc_sorter *sorter)
{
	for (size_t i = 0; i < sorter->run_count; i++)
		tc_buf_free(&sorter->runs[i].reader.buffer);
	tc_free(sorter->runs);
	tc_free(sorter->heap);
	tc_free(sorter->entries);
	tc_free(sorter->spare_entries);
	tc_buf_free(&sorter->batch);
	tc_buf_free(&sorter->packed);
	tc_spill_close(&sorter->spill);
	*sorter = (struct tc_sorter){ .tool = sorter->tool,
				      .budget = sorter->budget,
				      .order = sorter->order };
}
