/* A summary saved as NDJSON, to be merged with others. The manual describes the format. */
#ifndef PARTIAL_H
#define PARTIAL_H

#include "summary.h"

#define PARTIAL_VERSION 1

/* Refuses a plan that partials cannot serve. */
bool check_partial_plan(const struct summary *s);
void write_partial(struct summary *s);
/*
 * Reads the tool's input as partials. If the
 * summary has no settings of its own, it takes the first partial's, and keeps them in `adopted`.
 */
void merge_partials(struct summary *s, struct settings *adopted);

#endif
