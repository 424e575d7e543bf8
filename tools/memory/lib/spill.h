/* A nameless file in TMPDIR, for what does not fit in memory. */
#ifndef TC_SPILL_H
#define TC_SPILL_H

#include "buf.h"

/* Starts as { 0 }. The first write makes the file. */
struct tc_spill {
	bool is_open;
	int fd;
	int64_t size;
	struct tc_buf failure; /* a C string: after a false result, what to tell the user */
};

/* To append, write at `size`. */
bool tc_spill_write(struct tc_spill *spill, int64_t offset, struct tc_str bytes);
/* Lengthens the file to `size`, with zeros that the disk is sure to have room for. */
bool tc_spill_reserve(struct tc_spill *spill, int64_t size);
/* Sets `failure` from errno, and gives false. */
bool tc_spill_fail(struct tc_spill *spill);
void tc_spill_close(struct tc_spill *spill);

/* Reads the file from `offset` to `end`. For bytes that were never spilled, set only `rest`. */
struct tc_spill_reader {
	struct tc_str rest; /* padded; take bytes off its front */
	int64_t offset, end;
	struct tc_buf buffer; /* the caller frees it */
};

static inline bool tc_spill_ended(const struct tc_spill_reader *reader)
{
	return !reader->rest.size && reader->offset == reader->end;
}

/* Moves `rest`, and makes it `size` bytes long, or all that is left if that is less. */
bool tc_spill_refill(struct tc_spill *spill, struct tc_spill_reader *reader, size_t size);

#endif
