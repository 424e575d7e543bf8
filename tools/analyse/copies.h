/* Finds the files whose events are all in other files, from the fingerprints that the parsers left.
 */
#ifndef COPIES_H
#define COPIES_H

#include "shards.h"

/*
 * Takes each such file out of its source's paths, with a warning, and gives their number. A source
 * that still has other paths gets a shard in `trimmed`. Files that overlap in part fail the run.
 */
size_t leave_out_copies(struct job *job, const struct shards *shards, struct shards *trimmed);

#endif
