#ifndef FILL_H
#define FILL_H

#include "groupby/lib/summary.h"

/* Gives each combination of the other keys a group in every bucket from the first to the last. */
bool fill_buckets(struct tc_summary *s);

#endif
