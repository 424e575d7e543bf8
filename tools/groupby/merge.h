/* Reads partials line by line: checks that they are whole and alike, and hands on their tables. */
#ifndef MERGE_H
#define MERGE_H

#include "groupby/lib/summary.h"

/* A summary without settings of its own takes the first partial's, and keeps them in `adopted`. */
void merge_partials(struct tc_summary *s, struct tc_settings *adopted);

#endif
