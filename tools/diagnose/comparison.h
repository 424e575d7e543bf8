/* What the rule regression compares: a run and its baseline, each as a length and its items. */
#ifndef COMPARISON_H
#define COMPARISON_H

#include "diagnose/lib/changes.h"
#include "diagnose/lib/launches.h"
#include "rule.h"

/* Changes that have one explanation. The largest is first. Unexplained growth has none. */
struct cause {
	struct tc_changes changes;
	double growth;
	const struct tc_series *series; /* if they are in a launch */
};

struct side {
	double length;
	struct tc_rows items;		/* as tc_changes takes them */
	const struct tc_series *series; /* if it is a launch */
};

struct comparison {
	const char *subject; /* "The run", "A step" */
	struct side before, after;
	double width;	    /* the threads that the items are summed over: 1 for a path */
	double repeats;	    /* how often the job has the subject, as it has a step */
	struct clock clock; /* the baseline's */
	const char *call;   /* what the items count: "call" or "kernel" */
	bool may_be_chance;

	/* Adds the record's fields and the command, and says which other findings it explains. */
	void (*place)(struct diagnosis *d, struct finding *finding, const struct cause *cause);
};

struct comparisons {
	const struct comparison **at;
	size_t count;
};

/* One for each series of launches that both runs have; or else one, if they can be compared. */
struct comparisons find_comparisons(struct diagnosis *d);
/* "new", "more calls" or "slower calls". */
const char *how_it_grew(const struct tc_change *change);

#endif
