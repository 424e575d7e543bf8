/* A whole run as one row, to set beside others; and a history, which is a file of such rows. */
#ifndef TC_RUNS_H
#define TC_RUNS_H

#include "job_results.h"

#define TC_HISTORY_VERSION 1

/*
 * A run's `name` is its title, its `time` its wall time, and its `count` its processes. Its
 * `members` are the largest items of its path, each with a `name`, `count`, `time` and the field
 * state. A profile has none.
 */
struct tc_row *tc_run_of(struct tc_job *job);
/* The rows of processes.ndjson that are of a process, and how many processes are the job's own. */
struct tc_rows tc_process_rows(struct tc_job *job);
size_t tc_process_count(struct tc_job *job);

/*
 * A history's runs, the oldest first, with the fields that tc-history(1) lists. If `lines` is not
 * NULL, it gets their records as they are written. A damaged file fails the tool.
 */
struct tc_rows tc_read_history(struct tc_tool *t, const char *path, struct tc_texts *lines);
/* The run's record in a history. `start` is JSON, or empty. */
const char *tc_history_line(const struct tc_row *run, const char *date, struct tc_str start,
			    const char *status);

#endif
