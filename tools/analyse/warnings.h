/* The job's warnings, as records and as messages. */
#ifndef WARNINGS_H
#define WARNINGS_H

#include "job.h"

/* `source` is a printable name, or "" for the whole job. */
TC_PRINTF(3) void add_warning(struct job *job, const char *source, const char *format, ...);
/* A record for each: those of the whole job, then those of each source. */
void put_warnings(struct tc_buf *records, const struct job *job);
/* Shows the first few of such records. `file` is where the rest can be read, or NULL. */
void show_warnings(struct tc_tool *t, struct tc_str records, const char *file);
/* Shows the first few of the job's, for a run that keeps no results. */
void show_job_warnings(const struct job *job);

#endif
