/*
 * Shrinks records while they are held. A record mostly repeats an earlier one of the same layout,
 * its model, so only the bytes that differ from that are kept.
 */
#ifndef PACK_H
#define PACK_H

#include "tc.h"

/* Starts as { 0 }, but for `limit`. */
struct packer {
	size_t limit; /* on its memory; under 4 GiB */
	TC_MAP(struct layout) layouts;
	struct tc_buf models, members;
};

/* Appends the record's members, less the fields in `dropped`. */
void pack_record(struct packer *packer, struct tc_buf *to, const struct tc_record *record,
		 tc_field_set dropped);
/* Appends those members as they were. `packed` is padded. */
void unpack_record(const struct packer *packer, struct tc_buf *to, struct tc_str packed);
size_t packer_memory(const struct packer *packer);
/* Leaves it empty and usable. */
void packer_free(struct packer *packer);

#endif
