/* The text of the records that wait to be written, on disk beyond a memory budget. */
#ifndef TEXTS_H
#define TEXTS_H

#include "memory/lib/spill.h"
#include "tc.h"

/* Starts as { 0 }, but for `tool` and `budget`. */
struct texts {
	struct tc_tool *tool; /* fails if the disk does */
	size_t budget;
	struct tc_buf latest; /* what follows the spilled bytes */
	struct tc_spill spill;
	struct tc_spill_reader reader;
};

struct text {
	int64_t offset, size;
};

/* Keeps the record's members, but for the fields whose TC_BIT is in `dropped`. */
struct text texts_keep(struct texts *texts, const struct tc_record *record, tc_field_set dropped);
/* Valid until the next call. */
struct tc_str texts_get(struct texts *texts, struct text text);
void texts_clear(struct texts *texts);

#endif
