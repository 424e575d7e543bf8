/* Blocks of memory that are parts of a file in TMPDIR. They keep their bytes when given back. */
#ifndef TC_MAPPED_H
#define TC_MAPPED_H

#include "spill.h"

/* Starts as { 0 }. The first block makes the file, which lasts until the process ends. */
struct tc_mapped {
	struct tc_spill spill;
	char *start;
	size_t used, capacity;
	struct tc_mapped_block *released[64]; /* by the logarithm of their size */
};

/* Gives zeros; or NULL after a failure, which `spill` then tells. */
void *tc_mapped_take(struct tc_mapped *file, size_t size);
void tc_mapped_release(struct tc_mapped *file, void *memory);
/* At least what was asked for. */
size_t tc_mapped_size(const void *memory);
/* Makes none of the pages resident. Safe in a signal handler. */
void tc_mapped_give_back(const struct tc_mapped *file);

static inline bool tc_mapped_owns(const struct tc_mapped *file, const void *memory)
{
	return (uintptr_t)memory - (uintptr_t)file->start < file->used;
}

#endif
