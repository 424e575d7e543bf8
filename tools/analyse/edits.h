/* What their owner has done to the results of an earlier run: edits, and changes of mode. */
#ifndef EDITS_H
#define EDITS_H

#include "cache.h"

#define PUBLISHED "published"

/* A line for each file. The functions below take those of the fresh results as `sums`. */
void put_checksums(struct tc_buf *sums, const char *folder, const struct tc_list *names);
/*
 * Gives the files `fresh` of the folder `results` the modes of the results `old` in DIR, and moves
 * aside those of `old` that were edited.
 */
void keep_owners_changes(const struct cache *cache, const struct tc_list *old, const char *results,
			 const struct tc_list *fresh, struct tc_str sums);
/* Once they are in DIR, so that the next run can tell what has changed. */
void record_results(const struct cache *cache, struct tc_str sums);

#endif
