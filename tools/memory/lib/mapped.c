#include "mapped.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define LARGEST_FILE ((size_t)128 << 30) /* fits the smallest address space of 64-bit Linux */
#define GROWTH ((size_t)1 << 20)
#define LEAST_SIZE 16

/* The head of a block. A power of two of bytes follows it. */
struct tc_mapped_block {
	size_t order;
	struct tc_mapped_block *next; /* among the released */
};

/* The addresses are reserved at once, so that no block moves when the file grows. */
static bool map(struct tc_mapped *file)
{
	struct rlimit addresses;

	getrlimit(RLIMIT_AS, &addresses);
	file->capacity = TC_MIN(addresses.rlim_cur / 2, LARGEST_FILE);
	void *const start =
		mmap(NULL, file->capacity, PROT_READ | PROT_WRITE, MAP_SHARED, file->spill.fd, 0);

	if (start == MAP_FAILED)
		return tc_spill_fail(&file->spill);
	file->start = start;
	madvise(start, file->capacity, MADV_RANDOM);
	return true;
}

static bool extend(struct tc_mapped *file, size_t size)
{
	const size_t needed = file->used + size;

	if ((int64_t)needed > file->spill.size &&
	    !(tc_spill_reserve(&file->spill, (int64_t)(needed + GROWTH)) &&
	      (file->start || map(file))))
		return false;
	errno = ENOMEM;
	if (needed > file->capacity)
		return tc_spill_fail(&file->spill);
	file->used = needed;
	return true;
}

void *tc_mapped_take(struct tc_mapped *file, size_t size)
{
	const size_t order =
		64 - (size_t)__builtin_clzll(TC_MIN(TC_MAX(size, LEAST_SIZE), LARGEST_FILE) - 1);
	const size_t offset = file->used;
	struct tc_mapped_block *block = file->released[order];

	if (block) {
		file->released[order] = block->next;
		memset(block + 1, 0, size);
	} else if (extend(file, sizeof(*block) + ((size_t)1 << order))) {
		block = (struct tc_mapped_block *)(file->start + offset);
		block->order = order;
	}
	return block ? block + 1 : NULL;
}

void tc_mapped_release(struct tc_mapped *file, void *memory)
{
	struct tc_mapped_block *const block = (struct tc_mapped_block *)memory - 1;

	block->next = file->released[block->order];
	file->released[block->order] = block;
}

size_t tc_mapped_size(const void *memory)
{
	return (size_t)1 << ((const struct tc_mapped_block *)memory)[-1].order;
}

void tc_mapped_give_back(const struct tc_mapped *file)
{
	madvise(file->start, file->used, MADV_DONTNEED);
}
