/* The hot path of a profile: the program's own functions in which most of its weight lies. */
#ifndef HOT_PATH_H
#define HOT_PATH_H

#include "diagnose/lib/job_results.h"

/* Its rows are functions, with the weight of all that they call. */
struct hot_path {
	struct tc_rows functions; /* outermost first; there may be none */
	double self;		  /* the last one's own weight */
	struct tc_rows callees;	  /* what the last one calls, the heaviest first */
	struct tc_rows beneath;	  /* all functions of libraries under it, the heaviest first */
};

/* `whole` is the weight of all the measure's samples. */
struct hot_path find_hot_path(struct tc_job *job, const char *measure, double whole);

#endif
