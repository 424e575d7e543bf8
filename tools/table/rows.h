/* The records to show: in the order of a field, and no more of them than the limit. */
#ifndef ROWS_H
#define ROWS_H

#include "tc.h"

/* Starts as { 0 }, with `limit` and `reverse` set. */
struct rows {
	uint64_t limit;
	bool reverse;

	struct row *rows;
	size_t count, capacity;
	struct tc_buf texts, scratch;
	bool has_cutoff; /* rows[limit - 1] is one that any later row must beat */
};

bool spells_number(struct tc_str text);
/* A number, quoted or not, as nearly as a double holds it. */
bool to_double(struct tc_str value, double *number);

/* Offers a record. `key` is the value to sort by; without any, rows keep their order. */
void rows_add(struct rows *rows, struct tc_str text, struct tc_str key);
/* Puts the rows in their final order. */
void rows_finish(struct rows *rows);
/* Padded, and followed by a newline. */
struct tc_str rows_text(const struct rows *rows, size_t index);
void rows_free(struct rows *rows);

#endif
