/* The records to show: in the order of a field, and no more of them than the limit. */
#ifndef ROWS_H
#define ROWS_H

#include "hierarchy/lib/sorter.h"

/* Starts as { 0 }, with `limit`, `reverse`, and the sorter's `tool` and `budget` set. */
struct rows {
	uint64_t limit;
	bool reverse;
	struct tc_sorter sorter;

	uint64_t count;	      /* in the sorter */
	struct tc_buf cutoff; /* if not empty, a row that any later one must beat */
	struct tc_buf row, scratch;
};

bool spells_number(struct tc_str text);
/* A number, quoted or not, as nearly as a double holds it. */
bool to_double(struct tc_str value, double *number);

/* Offers a record. `key` is the value to sort by; without any, rows keep their order. */
void rows_add(struct rows *rows, struct tc_str text, struct tc_str key);
/* Puts the rows in their final order, and leaves `count` within the limit. */
void rows_finish(struct rows *rows);
/* The next of those, or nothing after a failure. It is padded, and a newline follows it. */
struct tc_str rows_peek(const struct rows *rows);
void rows_pop(struct rows *rows);
void rows_free(struct rows *rows);

#endif
