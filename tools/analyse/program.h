/* Which program ran, and when, as the first lines of its traces tell. */
#ifndef PROGRAM_H
#define PROGRAM_H

#include "job.h"

/* Each writes members of the job's record, or nothing if the traces do not say. */
void put_program(struct tc_buf *out, const struct job *job);
void put_day(struct tc_buf *out, const struct job *job, int64_t start_ns);

#endif
