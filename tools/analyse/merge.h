/* Turns the shards' partials into the files of a results folder. */
#ifndef MERGE_H
#define MERGE_H

#include "pool.h"
#include "shards.h"

/* Also leaves the file `summary` in `folder`: what a run prints. */
bool merge_results(struct job *job, struct pool *pool, const struct shards *shards,
		   const char *folder);

#endif
