/* Finds the parents of a part's sorted spans. */
#ifndef TC_WALK_H
#define TC_WALK_H

#include "nest.h"

/* The code of the failure when spans that share a thread's ids are of two runs. */
#define TC_TWO_RUNS "two-runs"

/* Of the threads whose lanes have that hand. Gives the number of crossings. */
uint64_t tc_nest_walk(struct tc_nest *nest, uint32_t hand);

#endif
