#include "store.h"

#include <stdlib.h>
#include <sys/mman.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define SMALL_BATCH (2 * MIB)
#define LARGEST_BATCH (16 * MIB)
#define PROGRAM_SIZE (8 * MIB) /* with its buffers and stencils at their largest */
#define SMALL_RUNS 2048
#define SMALL_BLOCK (128 * KIB) /* malloc reuses these from one small trace to the next */

void tc_store_init(struct tc_store *store, struct tc_tool *t, const struct tc_threads *threads,
		   size_t budget)
{
	*store = (struct tc_store){ .tool = t, .threads = threads, .budget = budget };
	store->largest_batch = TC_MIN(TC_MAX(budget / 8, 16 * KIB), LARGEST_BATCH);
}

/* A small batch is sorted before the pipe fills up behind it; but too many runs merge slowly. */
static size_t batch_limit(const struct tc_store *store)
{
	return store->run_count < SMALL_RUNS ? TC_MIN(store->largest_batch, SMALL_BATCH) :
					       store->largest_batch;
}

/* Maps all its pages in one call, which is as quick as huge pages and works without them. */
static struct tc_block new_block(size_t size)
{
	if (size <= SMALL_BLOCK)
		return (struct tc_block){ tc_zeroed(size, 1), size };
	void *const at = mmap(NULL, size, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	if (at == MAP_FAILED)
		return (struct tc_block){ 0 };
	return (struct tc_block){ at, size };
}

static void free_block(struct tc_block *block)
{
	if (block->capacity <= SMALL_BLOCK)
		tc_free(block->at);
	else
		munmap(block->at, block->capacity);
	*block = (struct tc_block){ 0 };
}

static bool write_run(struct tc_store *store, const struct tc_run *run, const char *bytes)
{
	return tc_spill_write(&store->file, run->file_offset,
			      (struct tc_str){ bytes, run->size }) ||
	       tc_fail_to_write(&store->tool->log, "%s", store->file.failure.at);
}

struct tc_spill_reader tc_run_reader(const struct tc_run *run)
{
	if (run->memory.at)
		return (struct tc_spill_reader){ .rest = { run->memory.at, run->size } };
	return (struct tc_spill_reader){ .offset = run->file_offset,
					 .end = run->file_offset + (int64_t)run->size };
}

bool tc_store_refill(struct tc_store *store, struct tc_spill_reader *reader, size_t size)
{
	return tc_spill_refill(&store->file, reader, size) ||
	       tc_fail_to_write(&store->tool->log, "%s", store->file.failure.at);
}

static bool spill(struct tc_store *store, struct tc_run *run)
{
	run->file_offset = store->file.size;
	if (!write_run(store, run, run->memory.at))
		return false;
	store->resident -= run->memory.capacity;
	store->spilled_runs++;
	free_block(&store->spare);
	store->spare = run->memory;
	run->memory = (struct tc_block){ 0 };
	return true;
}

/* The memory set aside for the batch and the spare block, and later for the merge's buffers. */
static size_t working_memory(const struct tc_store *store)
{
	return store->largest_batch * 3;
}

static void keep_to_budget(struct tc_store *store)
{
	const size_t others = PROGRAM_SIZE + working_memory(store) +
			      tc_threads_memory(store->threads) +
			      store->lane_capacity * sizeof(*store->lanes) + store->tool_memory;

	for (size_t i = store->run_count;
	     store->resident && store->resident + others > store->budget;)
		if (store->runs[--i].memory.at && !spill(store, &store->runs[i]))
			return;
}

/* Gives the size of the run that the batch will make. */
static size_t sort_batch(struct tc_batch *batch, struct tc_lane *lanes)
{
	size_t size = batch->text.size;

	TC_GROW(batch->scratch, batch->scratch_capacity, batch->count / 2 + 1);
	tc_sort_spans(batch->spans, batch->count, batch->scratch, lanes);
	for (size_t i = 0; i < batch->count; i++)
		size += head_size(&batch->spans[i], i ? &batch->spans[i - 1] : NULL);
	return size;
}

/* `to` has TC_PAD bytes to spare. */
static void empty_batch(struct tc_batch *batch, char *to)
{
	const struct tc_span *const end = batch->spans + batch->count;
	const char *const text = batch->text.at;

	for (const struct tc_span *span = batch->spans, *before = NULL; span < end; before = span++)
		to = tc_print_padded(print_head(to, span, before),
				     (struct tc_str){ text + span->offset, span->size });
	batch->count = batch->text.size = 0;
}

static bool reserve_spare(struct tc_store *store, size_t size)
{
	if (store->spare.capacity < size + TC_PAD) {
		free_block(&store->spare);
		store->spare = new_block(size + TC_PAD);
	}
	if (!store->spare.at)
		tc_fail(store->tool, "out of memory; lower --memory to spill to TMPDIR sooner");
	return store->spare.at;
}

static void end_batch(struct tc_store *store)
{
	if (!store->batch.count)
		return;
	const size_t size = sort_batch(&store->batch, store->lanes);

	if (!reserve_spare(store, size))
		return;
	empty_batch(&store->batch, store->spare.at);
	TC_GROW(store->runs, store->run_capacity, store->run_count + 1);
	store->runs[store->run_count++] = (struct tc_run){ .memory = store->spare, .size = size };
	store->resident += store->spare.capacity;
	store->spare = (struct tc_block){ 0 };
	keep_to_budget(store);
}

static struct tc_span *extend(struct tc_batch *batch)
{
	TC_GROW(batch->spans, batch->capacity, batch->count + 1);
	return &batch->spans[batch->count++];
}

struct tc_span *tc_store_begin(struct tc_store *store)
{
	return extend(&store->batch);
}

void tc_store_end(struct tc_store *store)
{
	struct tc_batch *const batch = &store->batch;
	struct tc_span *const kept = &batch->spans[batch->count - 1];

	kept->run = (uint32_t)store->run_count;
	kept->offset = batch->count > 1 ? kept[-1].offset + kept[-1].size : 0;
	kept->size = (uint32_t)(batch->text.size - kept->offset);
	if (batch->count * sizeof(*kept) + batch->text.size > batch_limit(store))
		end_batch(store);
}

/* Only equal spans change places, so the run keeps its size. */
static void sort_again(struct tc_store *store, const struct tc_run *run)
{
	struct tc_spill_reader reader = tc_run_reader(run);
	struct tc_span span = { 0 };

	if (tc_store_refill(store, &reader, run->size)) {
		for (size_t at = 0; at < run->size; at += span.size) {
			at += read_head(reader.rest.at + at, &span);
			*extend(&store->batch) = span;
			memcpy(tc_room(&store->batch.text, span.offset + span.size) + span.offset,
			       reader.rest.at + at, span.size);
		}
		sort_batch(&store->batch, store->lanes);
		empty_batch(&store->batch, run->memory.at ? run->memory.at : reader.buffer.at);
		if (!run->memory.at)
			write_run(store, run, reader.buffer.at);
	}
	tc_buf_free(&reader.buffer);
}

static void free_working_memory(struct tc_store *store)
{
	tc_free(store->batch.spans);
	tc_free(store->batch.scratch);
	tc_buf_free(&store->batch.text);
	store->batch = (struct tc_batch){ 0 };
	free_block(&store->spare);
}

/* Whether a run was sorted on a guess of tc_outer_comes_first that later spans overturned. */
static bool has_changed_order(const struct tc_store *store)
{
	for (uint32_t i = 0; i < store->threads->keys.count; i++)
		if (store->lanes[i].sorted_as[!tc_outer_comes_first(&store->lanes[i])])
			return true;
	return false;
}

bool tc_store_finish(struct tc_store *store)
{
	end_batch(store);
	const bool stale = has_changed_order(store);

	for (size_t i = 0; stale && i < store->run_count && tc_ok(store->tool); i++)
		sort_again(store, &store->runs[i]);
	/* Frees room in the budget for the buffers that read the file back. */
	if (store->spilled_runs)
		free_working_memory(store);
	return tc_ok(store->tool);
}

size_t tc_store_read_size(const struct tc_store *store)
{
	const size_t share = working_memory(store) / TC_MAX(store->spilled_runs, 1);

	return TC_MIN(TC_MAX(share, 2 * KIB), 128 * KIB);
}

void tc_store_clear(struct tc_store *store)
{
	for (size_t i = 0; i < store->run_count; i++)
		free_block(&store->runs[i].memory);
	store->run_count = store->resident = store->spilled_runs = 0;
	tc_free(store->lanes);
	store->lanes = NULL;
	store->lane_capacity = 0;
	tc_spill_close(&store->file);
}

void tc_store_free(struct tc_store *store)
{
	tc_store_clear(store);
	free_working_memory(store);
	tc_free(store->runs);
}
