#include "region.h"

#include <endian.h>

#define MAX_SECONDS 4e9 /* two such times add up within 64 bits of nanoseconds */

bool damaged(struct region *r, const char *why)
{
	return tc_fail(r->tool, "%s: the log is damaged in its %s: %s", tc_file_name(r->tool->in),
		       r->what, why);
}

/* Some of the region's next bytes, as the file has them. */
static struct tc_str stored(struct region *r)
{
	struct tc_str next = tc_peek(r->tool->in, r->left > 0);

	if (!next.size && r->left && (r->left != TO_THE_END || r->in_stream) && !r->is_cut) {
		r->is_cut = true;
		tc_skip(r->tool, "the log is cut short in its %s", r->what);
	}
	next.size = (size_t)TC_MIN(next.size, r->left);
	return next;
}

static void consume(struct region *r, size_t size)
{
	tc_consume(r->tool->in, size, 0);
	r->left -= r->left == TO_THE_END ? 0 : size;
}

void close_region(struct region *r)
{
	r->in_stream = false;
	r->inflater.read_in_length = 0;
	for (struct tc_str next; (next = stored(r)).size;)
		consume(r, next.size);
	r->bytes.size = r->used = 0;
}

void open_region(struct region *r, const char *what, struct extent extent)
{
	const uint64_t position = (uint64_t)tc_consumed(r->tool->in);

	r->what = what;
	if (extent.offset < position)
		damaged(r, "two regions overlap");
	r->left = extent.offset - TC_MIN(position, extent.offset);
	close_region(r);
	r->left = extent.size;
}

/* Each rank packs its own records, so a region is many zlib streams. False at its end. */
static bool inflate_more(struct region *r)
{
	struct inflate_state *const z = &r->inflater;
	/* ISA-L reads a few bytes past a stream's end. They are the start of the next. */
	const size_t overread = r->in_stream ? 0 : (size_t)z->read_in_length / 8;
	char ahead[8];
	const struct tc_str packed = overread ? (struct tc_str){ ahead, overread } : stored(r);

	tc_store64(ahead, z->read_in);
	if (!r->in_stream) {
		if (!packed.size)
			return false;
		isal_inflate_init(z);
		z->crc_flag = ISAL_ZLIB;
	}
	z->next_in = (uint8_t *)packed.at;
	z->avail_in = (uint32_t)packed.size;
	z->next_out = (uint8_t *)tc_room(&r->bytes, TC_BLOCK_SIZE);
	z->avail_out = TC_BLOCK_SIZE;
	if (isal_inflate(z) != ISAL_DECOMP_OK)
		return damaged(r, "the compressed data is corrupt");
	consume(r, overread ? 0 : packed.size - z->avail_in);
	tc_commit(&r->bytes, (const char *)z->next_out);
	r->in_stream = z->block_state != ISAL_BLOCK_FINISH;
	if (packed.size || z->avail_out < TC_BLOCK_SIZE || !r->in_stream)
		return true;
	return !r->is_cut && damaged(r, "the compressed data has no end");
}

static bool copy_more(struct region *r)
{
	const struct tc_str next = stored(r);

	tc_put(&r->bytes, next);
	consume(r, next.size);
	return next.size > 0;
}

struct tc_str peek(struct region *r, size_t size)
{
	if (r->bytes.size - r->used < size) {
		tc_room(&r->bytes, 1);
		if (r->used >= TC_BLOCK_SIZE) {
			r->bytes.size -= r->used;
			memmove(r->bytes.at, r->bytes.at + r->used, r->bytes.size);
			r->used = 0;
		}
		while (r->bytes.size - r->used < size && tc_ok(r->tool) &&
		       (r->is_packed ? inflate_more(r) : copy_more(r)))
			continue;
	}
	return (struct tc_str){ r->bytes.at + r->used, r->bytes.size - r->used };
}

const char *take(struct region *r, size_t size)
{
	const struct tc_str next = peek(r, size);

	if (next.size >= size && tc_ok(r->tool)) {
		r->used += size;
		return next.at;
	}
	r->used += next.size;
	if (!r->is_cut)
		damaged(r, "a record is longer than what is left");
	return NULL;
}

uint32_t u32_at(const struct region *r, const char *array, size_t index)
{
	uint32_t bits;

	memcpy(&bits, array + sizeof(bits) * index, sizeof(bits));
	return r->is_big_endian ? be32toh(bits) : le32toh(bits);
}

int64_t time_at(const struct region *r, const char *array, size_t index)
{
	const int64_t bits = integer_at(r, array, index);
	double seconds;

	memcpy(&seconds, &bits, sizeof(seconds));
	return seconds >= 0 && seconds < MAX_SECONDS ? (int64_t)(seconds * 1e9 + 0.5) : -1;
}
