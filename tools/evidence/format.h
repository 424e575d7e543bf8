/* The table as NDJSON, which tc-evidence.1 describes. */
#ifndef FORMAT_H
#define FORMAT_H

#include "table.h"

void write_evidence(struct tc_tool *t, const struct table *table);
/* Adds all the evidence in the input to the table. */
void merge_evidence(struct tc_tool *t, struct table *table);

#endif
