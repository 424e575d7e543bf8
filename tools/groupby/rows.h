#ifndef ROWS_H
#define ROWS_H

#include "groupby/lib/summary.h"

/* Checks that the input had the fields named, then writes a row for each group. */
void write_rows(struct tc_summary *s);

#endif
