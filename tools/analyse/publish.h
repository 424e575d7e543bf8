/*
 * The results in DIR. Beside the shards, the cache has:
 *   published   the names of the results that the last merge put in DIR
 *   plan        a checksum of what those were made from, and of them; empty while they change
 *   written     a checksum of each of them, and the access that the traces denied
 *   summary     what a run prints
 */
#ifndef PUBLISH_H
#define PUBLISH_H

#include "cache.h"

/* Whether the results in DIR are whole, and are those of this job. */
bool results_are_current(const struct cache *cache);
/* Fails if a result that every run makes would take the place of a file of the user's. */
bool may_publish(const struct cache *cache);
/* The format of the trace at `path`, unless the tool `writer` may have made that file itself. */
enum tc_format trace_in(const char *path, const char *writer);
/* Moves the files of `results` into DIR, and removes the earlier ones. */
bool publish(const struct cache *cache, const char *results, struct tc_str summary);

#endif
