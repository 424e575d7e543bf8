/* The rule straggler, and how it sees who is late. gpu_waits.c sees that among GPUs. */
#ifndef STRAGGLER_H
#define STRAGGLER_H

#include "rule.h"

#define MORE_CALLS 1.2 /* times the usual number, from which a peer is said to make more */

/* Work that some of a set of peers have more of. */
struct imbalance {
	struct tc_rows peers; /* each with its work as its `time` */
	struct tc_rows late;  /* the worst is first; none if it is another peer each time */
	double cost, gain;
	bool are_threads, is_slow_host;

	struct tc_rows excess; /* by function: what the late peers have more than is usual */
	struct tc_row because; /* the worst one's parts in the function with the most excess */
	struct tc_row usual;   /* a usual peer's time and calls in it */
};

/* Compares peers, by a ratio to the usual time in a function. False if none are late. */
bool find_imbalance(struct diagnosis *d, struct tc_rows peers, double least_ratio,
		    struct imbalance *found);

#endif
