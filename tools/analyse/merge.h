/* Turns the shards' partials into the files of a results folder. */
#ifndef MERGE_H
#define MERGE_H

#include "census.h"
#include "pool.h"

/* Writes the files into `folder`, and what a run prints into `summary`. */
bool merge_results(struct job *job, struct pool *pool, const struct shards *shards,
		   const struct census *census, const char *folder, struct tc_buf *summary);

#endif
