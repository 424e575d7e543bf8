#include "merge.h"

#define READ_AHEAD 1024

struct tc_cursor {
	struct tc_span span;	       /* the run's next */
	struct tc_spill_reader reader; /* from that span's payload on */
};

static bool fill(struct tc_store *store, struct tc_cursor *cursor, size_t size)
{
	return cursor->reader.rest.size >= size ||
	       tc_store_refill(store, &cursor->reader, TC_MAX(size, tc_store_read_size(store)));
}

static void consume(struct tc_cursor *cursor, size_t size)
{
	cursor->reader.rest.at += size;
	cursor->reader.rest.size -= size;
}

/* Passes over other hands' spans. False if the run has ended. */
static bool load_span(const struct tc_merge *merge, struct tc_cursor *cursor)
{
	struct tc_store *const store = merge->store;

	while (!tc_spill_ended(&cursor->reader) && fill(store, cursor, LONGEST_HEAD)) {
		/* There are more runs than the CPU can follow by itself. */
		__builtin_prefetch(cursor->reader.rest.at +
				   TC_MIN(cursor->reader.rest.size, READ_AHEAD));
		consume(cursor, read_head(cursor->reader.rest.at, &cursor->span));
		if (store->lanes[cursor->span.thread].hand == merge->hand)
			return true;
		if (!fill(store, cursor, cursor->span.size))
			break;
		consume(cursor, cursor->span.size);
	}
	return false;
}

static void sift_down(struct tc_merge *merge, size_t at)
{
	struct tc_lane *const lanes = merge->store->lanes;
	struct tc_cursor **const heap = merge->heap, *const moving = heap[at];

	for (size_t child; (child = 2 * at + 1) < merge->count; at = child) {
		child += child + 1 < merge->count &&
			 tc_comes_before(&heap[child + 1]->span, &heap[child]->span, lanes);
		if (!tc_comes_before(&heap[child]->span, &moving->span, lanes))
			break;
		heap[at] = heap[child];
	}
	heap[at] = moving;
}

void tc_merge_init(struct tc_merge *merge, struct tc_store *store, uint32_t hand)
{
	*merge = (struct tc_merge){ .store = store, .hand = hand };
	merge->cursors = tc_zeroed(store->run_count, sizeof(struct tc_cursor));
	merge->heap = tc_zeroed(store->run_count, sizeof(struct tc_cursor *));
	for (size_t i = 0; i < store->run_count; i++) {
		struct tc_cursor *const cursor = &merge->cursors[i];

		cursor->reader = tc_run_reader(&store->runs[i]);
		if (load_span(merge, cursor))
			merge->heap[merge->count++] = cursor;
	}
	for (size_t i = merge->count / 2; i--;)
		sift_down(merge, i);
}

const struct tc_span *tc_merge_next(struct tc_merge *merge, struct tc_str *payload)
{
	struct tc_cursor **const top = merge->heap;

	if (merge->started && merge->count) {
		consume(*top, (*top)->span.size);
		if (!load_span(merge, *top))
			*top = merge->heap[--merge->count];
		sift_down(merge, 0);
	}
	merge->started = true;
	if (!merge->count || !tc_ok(merge->store->tool) ||
	    !fill(merge->store, *top, (*top)->span.size))
		return NULL;
	*payload = (struct tc_str){ (*top)->reader.rest.at, (*top)->span.size };
	return &(*top)->span;
}

void tc_merge_free(struct tc_merge *merge)
{
	for (size_t i = 0; i < merge->store->run_count; i++)
		tc_buf_free(&merge->cursors[i].reader.buffer);
	tc_free(merge->cursors);
	tc_free(merge->heap);
}
