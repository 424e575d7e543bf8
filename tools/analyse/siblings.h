/*
 * A file of DFTracer may use names, units and ranks that only another file of its job declares. So
 * its parser gets a list of them all, and a shard that had to search them is stale when any
 * changes.
 */
#ifndef SIBLINGS_H
#define SIBLINGS_H

#include "job.h"

#define PARSER_WITH_SIBLINGS "tc-dft-parse"

/* Writes the list for --job into the scratch folder. `path` gets its path. */
bool list_siblings(const struct job *job, const char *scratch, struct tc_buf *path);
/* Adds the siblings' stamps to a checksum, if the shard in that folder depends on them. */
uint64_t add_siblings(uint64_t so_far, const struct job *job, const char *folder);

#endif
