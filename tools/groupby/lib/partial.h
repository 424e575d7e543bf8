/* A summary saved as NDJSON, to be merged with others. tc-groupby(1) describes the format. */
#ifndef TC_PARTIAL_H
#define TC_PARTIAL_H

#include "summary.h"

#define TC_PARTIAL_VERSION 2

/* Refuses a plan that partials cannot serve. */
bool tc_check_partial_plan(const struct tc_summary *s);
void tc_write_partial(struct tc_summary *s);

#endif
