/* The tables as NDJSON, and back. tc-evidence(1) describes the rows. */
#ifndef ROWS_H
#define ROWS_H

#include "table.h"

void write_rows(struct tc_tool *t, const struct table *tables, size_t count);
/* Adds all of the input's rows to the tables. */
void read_rows(struct tc_tool *t, struct dictionary *dictionary, struct table *tables,
	       size_t count);

#endif
