/* Adds the tables that partial.c writes to a summary, trusting none of them. */
#ifndef TABLES_H
#define TABLES_H

#include "groupby/lib/summary.h"

/* Starts as { 0 }, but for the summary. Each partial starts `items` and `group_count` at 0. */
struct table_reader {
	struct tc_summary *summary;
	int64_t items;
	uint32_t *groups; /* the summary's number for each of the partial's groups */
	size_t group_count, group_capacity;
	struct tc_str rest; /* of the line's items */
	struct tc_buf text, key;
};

/* Reads one line, given its `kind` without quotes and its array of `items`, yet unchecked. */
void read_table(struct table_reader *r, struct tc_str kind, struct tc_str items);
void table_reader_free(struct table_reader *r);
bool reject_damaged(struct tc_tool *t);

#endif
