#include "store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)
#define SMALL_BATCH (2 * MIB)
#define LARGEST_BATCH (16 * MIB)
#define PROGRAM_SIZE (8 * MIB) /* with its buffers and stencils at their largest */
#define SMALL_RUNS 2048

void store_init(struct store *store, struct tc_tool *t, struct threads *threads, size_t budget)
{
	*store = (struct store){ .tool = t, .threads = threads, .budget = budget, .fd = -1 };
	store->largest_batch = TC_MIN(TC_MAX(budget / 8, 16 * KIB), LARGEST_BATCH);
	store->packer.limit = TC_MIN(budget / 8, 1024 * MIB);
}

/* A small batch is sorted before the pipe fills up behind it; but too many runs merge slowly. */
static size_t batch_limit(const struct store *store)
{
	return store->run_count < SMALL_RUNS ? TC_MIN(store->largest_batch, SMALL_BATCH) :
					       store->largest_batch;
}

/* Populating it in one call is as quick as huge pages, and does not depend on having any. */
static struct block new_block(size_t size)
{
	void *const at = mmap(NULL, size, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	if (at == MAP_FAILED)
		return (struct block){ 0 };
	return (struct block){ at, size };
}

static void free_block(struct block *block)
{
	if (block->at)
		munmap(block->at, block->capacity);
	*block = (struct block){ 0 };
}

static const char *temporary_directory(void)
{
	const char *const directory = getenv("TMPDIR");

	return directory && *directory ? directory : "/tmp";
}

static bool fail_on_file(struct store *store)
{
	return tc_fail(
		store->tool,
		"cannot spill to %s: %s; set TMPDIR to a directory with room, or raise --memory",
		temporary_directory(), strerror(errno));
}

/* The file never has a name for long, so nothing is left however the run ends. */
static bool open_file(struct store *store)
{
	struct tc_buf path = { 0 };

	store->fd = open(temporary_directory(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	if (store->fd >= 0)
		return true;
	tc_putf(&path, "%s/tc-hierarchy.XXXXXX", temporary_directory());
	tc_terminated(&path);
	store->fd = mkostemp(path.at, O_CLOEXEC);
	if (store->fd < 0 || unlink(path.at) != 0)
		fail_on_file(store);
	tc_buf_free(&path);
	return tc_ok(store->tool);
}

static bool write_run(struct store *store, const struct run *run, const char *bytes)
{
	return (lseek(store->fd, run->file_offset, SEEK_SET) >= 0 &&
		tc_write_all(store->fd, (struct tc_str){ bytes, run->size })) ||
	       fail_on_file(store);
}

bool store_read(struct store *store, char *to, size_t size, int64_t offset)
{
	while (size) {
		errno = EIO; /* for a file that ends too soon */
		const ssize_t got = pread(store->fd, to, size, offset);

		if (got <= 0)
			return fail_on_file(store);
		to += got;
		offset += got;
		size -= (size_t)got;
	}
	return true;
}

static bool spill(struct store *store, struct run *run)
{
	run->file_offset = store->file_size;
	if ((store->fd < 0 && !open_file(store)) || !write_run(store, run, run->memory.at))
		return false;
	store->file_size += (int64_t)run->size;
	store->resident -= run->memory.capacity;
	store->spilled_runs++;
	free_block(&store->spare);
	store->spare = run->memory;
	run->memory = (struct block){ 0 };
	return true;
}

/* The batch and the spare block while reading; the buffers of the merge afterwards. */
static size_t working_memory(const struct store *store)
{
	return store->largest_batch * 3;
}

static void keep_to_budget(struct store *store)
{
	const size_t others = PROGRAM_SIZE + working_memory(store) +
			      threads_memory(store->threads) + packer_memory(&store->packer);

	for (size_t i = store->run_count;
	     store->resident && store->resident + others > store->budget;)
		if (store->runs[--i].memory.at && !spill(store, &store->runs[i]))
			return;
}

static size_t run_size(const struct batch *batch)
{
	return batch->count * sizeof(struct span) + batch->text.size;
}

/* Empties the batch into `to`, in order. */
static void sort_batch(struct batch *batch, char *to, struct thread *threads)
{
	TC_GROW(batch->scratch, batch->scratch_capacity, batch->count / 2 + 1);
	sort_spans(batch->spans, batch->count, batch->scratch, threads);
	for (const struct span *span = batch->spans; span < batch->spans + batch->count; span++) {
		to = tc_print(to, TC_BYTES(*span));
		to = tc_print(to, (struct tc_str){ batch->text.at + span->offset, span->size });
	}
	batch->count = batch->text.size = 0;
}

static bool reserve_spare(struct store *store, size_t size)
{
	size += TC_PAD;
	if (store->spare.capacity < size) {
		free_block(&store->spare);
		store->spare = new_block(TC_MAX(size, batch_limit(store)));
	}
	if (!store->spare.at)
		tc_fail(store->tool, "out of memory; lower --memory to spill to TMPDIR sooner");
	return store->spare.at;
}

static void end_batch(struct store *store)
{
	const size_t size = run_size(&store->batch);

	if (!size || !reserve_spare(store, size))
		return;
	sort_batch(&store->batch, store->spare.at, store->threads->all);
	TC_GROW(store->runs, store->run_capacity, store->run_count + 1);
	store->runs[store->run_count++] = (struct run){ .memory = store->spare, .size = size };
	store->resident += store->spare.capacity;
	store->spare = (struct block){ 0 };
	keep_to_budget(store);
}

static struct span *extend(struct batch *batch)
{
	TC_GROW(batch->spans, batch->capacity, batch->count + 1);
	return &batch->spans[batch->count++];
}

void store_add(struct store *store, const struct tc_record *record, uint64_t dropped, int64_t start,
	       int64_t end, int32_t depth)
{
	struct batch *const batch = &store->batch;
	struct span *const span = extend(batch);

	span->start = start;
	span->end = end;
	span->arrival = store->arrivals++;
	span->thread = threads_see(store->threads, record, start, end);
	span->depth = depth;
	span->offset = (uint32_t)batch->text.size;
	pack(&store->packer, &batch->text, record, dropped);
	span->size = (uint32_t)(batch->text.size - span->offset);
	/* Stops a little short, so that the run usually fits a block of the batch's size. */
	if (run_size(&store->batch) + batch_limit(store) / 256 > batch_limit(store))
		end_batch(store);
}

static bool sort_again(struct store *store, const struct run *run)
{
	const bool spilled = !run->memory.at;
	struct span span;

	if (spilled && (!reserve_spare(store, run->size) ||
			!store_read(store, store->spare.at, run->size, run->file_offset)))
		return false;
	char *const bytes = spilled ? store->spare.at : run->memory.at;

	for (size_t at = 0; at < run->size; at += sizeof(span) + span.size) {
		memcpy(&span, bytes + at, sizeof(span));
		span.offset = (uint32_t)store->batch.text.size;
		tc_put(&store->batch.text, (struct tc_str){ bytes + at + sizeof(span), span.size });
		*extend(&store->batch) = span;
	}
	sort_batch(&store->batch, bytes, store->threads->all);
	return !spilled || write_run(store, run, bytes);
}

static void free_working_memory(struct store *store)
{
	free(store->batch.spans);
	free(store->batch.scratch);
	tc_buf_free(&store->batch.text);
	store->batch = (struct batch){ 0 };
	free_block(&store->spare);
}

bool store_finish(struct store *store)
{
	end_batch(store);
	const bool stale = threads_changed_order(store->threads);

	for (size_t i = 0; stale && i < store->run_count && tc_ok(store->tool); i++)
		sort_again(store, &store->runs[i]);
	free_working_memory(store);
	return tc_ok(store->tool);
}

size_t store_read_size(const struct store *store)
{
	const size_t share = working_memory(store) / TC_MAX(store->spilled_runs, 1);

	return TC_MIN(TC_MAX(share, 2 * KIB), 128 * KIB);
}

void store_free(struct store *store)
{
	free_working_memory(store);
	for (size_t i = 0; i < store->run_count; i++)
		free_block(&store->runs[i].memory);
	free(store->runs);
	packer_free(&store->packer);
	if (store->fd >= 0)
		close(store->fd);
}
