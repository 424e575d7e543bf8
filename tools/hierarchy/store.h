/*
 * Holds all spans within a memory budget. They are gathered in a batch; a full batch is sorted and
 * becomes a run, which stays in memory while there is room and goes to a temporary file after.
 */
#ifndef STORE_H
#define STORE_H

#include "head.h"
#include "pack.h"
#include "spill.h"

struct block {
	char *at;
	size_t capacity;
};

struct run {
	struct block memory; /* empty once the run is in the file */
	size_t size;
	int64_t file_offset;
};

struct batch {
	struct span *spans, *scratch;
	size_t count, capacity, scratch_capacity;
	struct tc_buf text;
};

struct store {
	struct tc_tool *tool;
	struct threads *threads;
	size_t budget, largest_batch;

	struct packer packer;
	struct batch batch;
	struct run *runs;
	size_t run_count, run_capacity;
	size_t resident; /* bytes of the runs in memory */
	size_t spilled_runs;
	struct block spare; /* of the last run spilled, for the next to use */
	struct tc_spill file;
};

void store_init(struct store *store, struct tc_tool *t, struct threads *threads, size_t budget);
/* Keeps a span, less the fields whose TC_BIT is in `dropped`. */
void store_add(struct store *store, const struct tc_record *record, uint64_t dropped, int64_t start,
	       int64_t end, struct hints hints);
/* After the last span: leaves every run in its final order. */
bool store_finish(struct store *store);
/* What each run in the file may use to be read back. */
size_t store_read_size(const struct store *store);
struct tc_spill_reader run_reader(const struct run *run);
/* tc_spill_refill, but a failure stops the tool. */
bool store_refill(struct store *store, struct tc_spill_reader *reader, size_t size);
/* Forgets all spans, to take others. */
void store_clear(struct store *store);
void store_free(struct store *store);

#endif
