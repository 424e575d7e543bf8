/* The critical path: what the end of the run waited for, as rows that add up to the run. */
#ifndef TC_PATH_H
#define TC_PATH_H

#include "job_results.h"

/*
 * Each row has a `count` of calls and a `time`, and where they are known the fields state, command,
 * name, cat, rank, op, size, error, file, peer and stack. The fields op, size and file are as in
 * the evidence of kind io. There are no rows if the traces have no calls with times.
 */
struct tc_rows tc_path(struct tc_job *job);
/* Whether the path has its I/O calls with their op, size and file, if there are any on it. */
bool tc_path_has_calls(struct tc_job *job);
/* The evidence of kind counted-run, if nothing but such counters tells of the job. */
struct tc_rows tc_counted_runs(struct tc_job *job);
/* The path without the rows that are the tracer's own cost. */
struct tc_rows tc_path_work(struct tc_job *job);
double tc_tracer_cost(struct tc_job *job);
/* What gains are a share of: the path less the tracer's cost, or else the trace's length. */
double tc_run_length(struct tc_job *job);
/* What removing these rows of the path would save: their time, or less if a replay says so. */
double tc_path_gain(struct tc_job *job, struct tc_rows rows);

/* The path over time, in TC_STRIP_STEPS steps: rows with an `index`, a `state` and a `time`. */
#define TC_STRIP_STEPS 100
struct tc_rows tc_path_strip(struct tc_job *job);

/* A sentence that gives the tracer's cost. */
const char *tc_tracer_note(struct tc_job *job);

/* A row of the path, for people: "cc1 huge.c", or "read in tar". */
const char *tc_path_item_name(const struct tc_row *row);
/*
 * The path's work, summed by state and by that name, the largest first. If the traces have app
 * launches, the run is the longest of those, and these are its parts.
 */
struct tc_rows tc_path_items(struct tc_job *job);
/* Those of them that are worth showing. */
struct tc_rows tc_largest_items(struct tc_rows items);

#endif
