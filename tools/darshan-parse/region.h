/* One stretch of a log, inflated as it is read. Regions are read in the order of their offsets. */
#ifndef REGION_H
#define REGION_H

#include "parsers/lib/parser.h"

#include <isa-l/igzip_lib.h>

#define TO_THE_END UINT64_MAX /* the size of a region that nothing follows */

struct extent {
	uint64_t offset, size;
};

struct region {
	struct tc_tool *tool;
	bool is_packed, is_big_endian;
	bool is_cut; /* the file has ended too soon, and that has been reported */

	const char *what; /* for messages */
	uint64_t left;	  /* of its bytes in the file */
	bool in_stream;
	struct inflate_state inflater;
	struct tc_buf bytes;
	size_t used;
};

void open_region(struct region *r, const char *what, struct extent extent);
/* Passes over what is left of it. */
void close_region(struct region *r);

/* The unread bytes: at least `size`, unless the region ends first. Valid until the next read. */
struct tc_str peek(struct region *r, size_t size);
/* The next `size` bytes. NULL if there are fewer, which it reports. */
const char *take(struct region *r, size_t size);

static inline bool has_more(struct region *r)
{
	return peek(r, 1).size && tc_ok(r->tool);
}

/* Fails, even with --salvage: what came before in the region may be wrong too. */
bool damaged(struct region *r, const char *why);

/* The number with that index, in an array of them. */
uint32_t u32_at(const struct region *r, const char *array, size_t index);

static inline int64_t integer_at(const struct region *r, const char *array, size_t index)
{
	const uint64_t bits = tc_load64(array + 8 * index);

	return (int64_t)(r->is_big_endian ? __builtin_bswap64(bits) : bits);
}

/* A double of seconds, as nanoseconds. -1 if it is negative, or too large to be a time. */
int64_t time_at(const struct region *r, const char *array, size_t index);

#endif
