/*
 * Shrinks records to less than half while they are held. A record mostly repeats an earlier one
 * of the same layout, its model, so only the eight-byte words that differ from that are kept.
 */
#ifndef PACK_H
#define PACK_H

#include "tc.h"

/* Starts as { 0 }, but for `limit`. */
struct packer {
	size_t limit; /* on the bytes of models */
	struct tc_intern layouts;
	struct model *models; /* by the layout's number */
	size_t capacity;
	struct tc_buf model_text, members;
};

/* Appends the record's members, less the fields whose TC_BIT is in `dropped`. */
void pack(struct packer *packer, struct tc_buf *to, const struct tc_record *record,
	  uint64_t dropped);
/* Appends those members as they were. */
void unpack(const struct packer *packer, struct tc_buf *to, struct tc_str packed);
void packer_free(struct packer *packer);

#endif
