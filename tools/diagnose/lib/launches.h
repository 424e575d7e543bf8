/* A job's Android app launches, read back from its evidence. */
#ifndef TC_LAUNCHES_H
#define TC_LAUNCHES_H

#include "job_results.h"

/*
 * A series is the launches of one package and type, such as a benchmark's iterations. They are its
 * parts, and its time is their mean. The series with the longest comes first.
 * A launch's own parts are named by the main thread's state, and add up to it.
 */
struct tc_rows tc_launch_series(struct tc_job *job);

/* The parts of a mean launch: each has its share of the mean, and its launch as its `longest`. */
struct tc_rows tc_mean_parts(const struct tc_row *series);
/* The launch's file, or NULL. */
const char *tc_launch_source(const struct tc_row *launch);
/* False for time that the trace does not show, and for time that is not the app's doing. */
tc_row_test tc_is_apps_time;

/* A slice's family, which also has … for the name of a class and for an app's random folder. */
const char *tc_slice_family(const char *name);

/* "cold launch of com.example", or "10 cold launches of com.example". */
const char *tc_series_label(const struct tc_row *series);

#endif
