/*
 * Holds all spans within a memory budget. They are gathered in a batch; a full batch is sorted and
 * becomes a run, which stays in memory while there is room and goes to a temporary file after.
 */
#ifndef TC_STORE_H
#define TC_STORE_H

#include "head.h"
#include "memory/lib/spill.h"
#include "tc.h"
#include "thread.h"

struct tc_block {
	char *at;
	size_t capacity;
};

struct tc_run {
	struct tc_block memory; /* empty once the run is in the file */
	size_t size;
	int64_t file_offset;
};

struct tc_batch {
	struct tc_span *spans, *scratch;
	size_t count, capacity, scratch_capacity;
	struct tc_buf text; /* their payloads */
};

struct tc_store {
	struct tc_tool *tool;
	const struct tc_threads *threads;
	struct tc_lane *lanes; /* by thread */
	size_t lane_capacity;
	size_t budget, largest_batch;
	size_t tool_memory; /* what the tool holds besides, which counts against the budget */

	struct tc_batch batch;
	struct tc_run *runs;
	size_t run_count, run_capacity;
	size_t resident; /* bytes of the runs in memory */
	size_t spilled_runs;
	struct tc_block spare; /* of the last run spilled, for the next to use */
	struct tc_spill file;
};

void tc_store_init(struct tc_store *store, struct tc_tool *t, const struct tc_threads *threads,
		   size_t budget);
/* To keep a span whose payload has just been appended to the batch's text: begin, fill it, end. */
struct tc_span *tc_store_begin(struct tc_store *store);
void tc_store_end(struct tc_store *store);
/* After the last span: leaves every run in its final order. */
bool tc_store_finish(struct tc_store *store);
/* What each run in the file may use to be read back. */
size_t tc_store_read_size(const struct tc_store *store);
struct tc_spill_reader tc_run_reader(const struct tc_run *run);
/* tc_spill_refill, but a failure stops the tool. */
bool tc_store_refill(struct tc_store *store, struct tc_spill_reader *reader, size_t size);
/* Forgets all spans, to take others. */
void tc_store_clear(struct tc_store *store);
void tc_store_free(struct tc_store *store);

#endif
