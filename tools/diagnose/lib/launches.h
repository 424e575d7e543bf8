/* A job's Android app launches, read back from its evidence. */
#ifndef TC_LAUNCHES_H
#define TC_LAUNCHES_H

#include "job_results.h"

struct tc_launch {
	const char *number; /* as tc-waits --launch takes it */
	const char *source; /* its trace file, or NULL */
	double time;
	/* Rows of kind launch-part, named by the main thread's state. They add up to `time`. */
	struct tc_rows parts;
};

struct tc_launches {
	const struct tc_launch **at;
	size_t count;
};

/* The launches of one package and type, such as a benchmark's iterations. */
struct tc_series {
	const char *package, *type;  /* either may be NULL */
	const char *key;	     /* a kept string of both, by which runs are matched */
	struct tc_launches launches; /* in the order of their starts */
	double mean, longest;	     /* of their times */
	/* All the launches' parts, with times divided by their number, so they add up to `mean`. */
	struct tc_rows mean_parts;
};

struct tc_series_list {
	const struct tc_series **at;
	size_t count;
};

/* The series with the longest mean comes first. */
struct tc_series_list tc_launch_series(struct tc_job *job);

/* False for time that the trace does not show, and for time that is not the app's doing. */
tc_row_test tc_is_apps_time;

/* Like tc_family_of, but also puts … for a class's name and for an app's random folder. */
const char *tc_slice_family(const char *name);

/* "cold launch of com.example", or "10 cold launches of com.example". */
const char *tc_series_label(const struct tc_series *series);

#endif
