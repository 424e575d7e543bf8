/* Finds the parents of a part's sorted spans. */
#ifndef TC_WALK_H
#define TC_WALK_H

#include "nest.h"

#include <inttypes.h>

/* The code of the warning that counts crossings, and its text, which also takes the number of
 * spans. */
#define TC_CROSSINGS "crossings"
#define TC_CROSSINGS_TEXT                                                                          \
	"%" PRIu64 " of %" PRIu64                                                                  \
	" spans cross the end of another on their thread; each went where its midpoint lies"

/* The code of the failure when spans that share a thread's ids are of two runs. */
#define TC_TWO_RUNS "two-runs"

void tc_nest_walk(struct tc_nest *nest);

#endif
