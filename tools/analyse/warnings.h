/* The job's warnings, as records and as messages. */
#ifndef WARNINGS_H
#define WARNINGS_H

#include "job.h"

/*
 * `source` is a printable name, or "" for the whole job. Returns the warning's counts, which the
 * caller may set until the next warning is added.
 */
TC_PRINTF(3) struct loss *add_warning(struct job *job, const char *source, const char *format, ...);
/* Writes a record for each warning: first the whole job's, then each source's. */
void put_warnings(struct tc_buf *records, const struct job *job);
/* Shows the first few of such records. `file` is where the rest can be read, or NULL. */
void show_warnings(struct tc_tool *t, struct tc_str records, const char *file);
/* Shows the job's first few warnings, for a run that keeps no results. */
void show_job_warnings(const struct job *job);

#endif
