/* Finds the parents of a part's sorted spans. */
#ifndef TC_WALK_H
#define TC_WALK_H

#include "nest.h"

/* The code of the failure when spans that share a thread's ids are of two runs. */
#define TC_TWO_RUNS "two-runs"

void tc_nest_walk(struct tc_nest *nest);

#endif
