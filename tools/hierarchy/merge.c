#include "merge.h"

#include <stdlib.h>

struct cursor {
	struct span span;   /* the run's next */
	struct tc_str rest; /* what is in memory, from that span's members on */
	int64_t file_offset, file_end;
	struct tc_buf buffer;
};

/* Makes `rest` at least `size` long. False if the run has ended. */
static bool fill(struct store *store, struct cursor *cursor, size_t size)
{
	if (cursor->rest.size >= size)
		return true;
	const int64_t offset = cursor->file_offset - (int64_t)cursor->rest.size;
	const size_t wanted = TC_MAX(size, store_read_size(store));

	if (cursor->file_offset == cursor->file_end)
		return false;
	/* One long record must not leave every run with a long buffer. */
	if (cursor->buffer.capacity > 2 * wanted)
		tc_buf_free(&cursor->buffer);
	size = TC_MIN(wanted, (size_t)(cursor->file_end - offset));
	char *const to = tc_room(&cursor->buffer, size);

	cursor->rest = (struct tc_str){ to, size };
	cursor->file_offset = offset + (int64_t)size;
	return store_read(store, to, size, offset);
}

static void consume(struct cursor *cursor, size_t size)
{
	cursor->rest = (struct tc_str){ cursor->rest.at + size, cursor->rest.size - size };
}

static bool load_span(struct store *store, struct cursor *cursor)
{
	if (!fill(store, cursor, sizeof(cursor->span)))
		return false;
	memcpy(&cursor->span, cursor->rest.at, sizeof(cursor->span));
	consume(cursor, sizeof(cursor->span));
	return true;
}

static void sift_down(struct merge *merge, size_t at)
{
	struct thread *const threads = merge->store->threads->all;
	struct cursor **const heap = merge->heap, *const moving = heap[at];

	for (size_t child; (child = 2 * at + 1) < merge->count; at = child) {
		child += child + 1 < merge->count &&
			 comes_before(&heap[child + 1]->span, &heap[child]->span, threads);
		if (!comes_before(&heap[child]->span, &moving->span, threads))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

void merge_init(struct merge *merge, struct store *store)
{
	*merge = (struct merge){ .store = store };
	merge->cursors = tc_zeroed(store->run_count, sizeof(struct cursor));
	merge->heap = tc_zeroed(store->run_count, sizeof(struct cursor *));
	for (size_t i = 0; i < store->run_count; i++) {
		const struct run *const run = &store->runs[i];
		struct cursor *const cursor = &merge->cursors[i];

		if (run->memory.at) {
			cursor->rest = (struct tc_str){ run->memory.at, run->size };
		} else {
			cursor->file_offset = run->file_offset;
			cursor->file_end = run->file_offset + (int64_t)run->size;
		}
		if (load_span(store, cursor))
			merge->heap[merge->count++] = cursor;
	}
	for (size_t i = merge->count / 2; i--;)
		sift_down(merge, i);
}

const struct span *merge_next(struct merge *merge, struct tc_str *members)
{
	struct cursor **const top = merge->heap;

	if (merge->started && merge->count) {
		consume(*top, (*top)->span.size);
		if (!load_span(merge->store, *top))
			*top = merge->heap[--merge->count];
		sift_down(merge, 0);
	}
	merge->started = true;
	if (!merge->count || !tc_ok(merge->store->tool) ||
	    !fill(merge->store, *top, (*top)->span.size))
		return NULL;
	*members = (struct tc_str){ (*top)->rest.at, (*top)->span.size };
	return &(*top)->span;
}

void merge_free(struct merge *merge)
{
	for (size_t i = 0; i < merge->store->run_count; i++)
		tc_buf_free(&merge->cursors[i].buffer);
	free(merge->cursors);
	free(merge->heap);
}
