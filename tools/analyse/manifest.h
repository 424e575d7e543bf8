/* job.ndjson: what the job is, and how to read its traces again. */
#ifndef MANIFEST_H
#define MANIFEST_H

#include "census.h"

/* `timeline` is the path of that result. */
void put_manifest(struct tc_buf *out, const struct job *job, const struct census *census,
		  const char *timeline);
/* NULL if the user typed nothing that names the job. The caller frees it. */
char *title_of(const struct job *job);

#endif
