/*
 * DIR/.tc, which makes a second run short. It holds:
 *   shards/ID/  the partials of some sources, whole or not at all; `stamp` says of what
 *   published   the names of the results that the last merge put in DIR
 *   plan        what those were made from; it is absent while they are being replaced
 *   summary     what a run prints
 *   scratch.*   work in progress
 */
#ifndef CACHE_H
#define CACHE_H

#include "shards.h"

struct cache {
	struct job *job;
	struct tc_buf folder, shards; /* paths */
	struct tc_buf treatment;      /* the programs and settings that partials depend on */
	struct tc_buf plan;	      /* a checksum of all that the results depend on */
	int lock;
};

/* Makes the folders. Unless the run is one step of many, it waits until no other run uses them. */
bool cache_open(struct cache *cache, struct job *job);
void cache_close(struct cache *cache);

/* Whether the results in DIR are those of this job. */
bool cache_is_current(const struct cache *cache);
/* Adds the shards that still hold, and marks their sources done. */
void cache_load(const struct cache *cache, struct shards *done);
/* Moves a finished shard's folder in. */
bool cache_keep(const struct cache *cache, struct shard *shard);
/* Moves the files of `results` into DIR, and removes what is out of date. */
bool cache_publish(const struct cache *cache, const char *results, const struct shards *shards);

#endif
