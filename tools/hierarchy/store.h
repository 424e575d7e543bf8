/*
 * Holds all spans within a memory budget. They are gathered in a batch; a full batch is sorted and
 * becomes a run, which stays in memory while there is room and goes to a temporary file after.
 */
#ifndef STORE_H
#define STORE_H

#include "order.h"
#include "pack.h"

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
	uint64_t arrivals;

	struct packer packer;
	struct batch batch;
	struct run *runs;
	size_t run_count, run_capacity;
	size_t resident; /* bytes of the runs in memory */
	size_t spilled_runs;
	struct block spare; /* of the last run spilled, for the next to use */
	int fd;
	int64_t file_size;
};

void store_init(struct store *store, struct tc_tool *t, struct threads *threads, size_t budget);
/* Keeps a span, less the fields whose TC_BIT is in `dropped`. */
void store_add(struct store *store, const struct tc_record *record, uint64_t dropped, int64_t start,
	       int64_t end, int32_t depth);
/* After the last span: leaves every run in its final order. */
bool store_finish(struct store *store);
/* What each run in the file may use to be read back. */
size_t store_read_size(const struct store *store);
bool store_read(struct store *store, char *to, size_t size, int64_t offset);
void store_free(struct store *store);

#endif
