/*
 * DIR/.tc, which makes a second run short. Besides what publish.h lists, it holds:
 *   shards/ID/  the partials of some sources; its file `stamp` names them and has a checksum
 *   scratch.*   work in progress
 */
#ifndef CACHE_H
#define CACHE_H

#include "shards.h"

struct cache {
	struct job *job;
	struct tc_buf folder, shards; /* paths */
	uint64_t treatment; /* a checksum of the programs and settings that partials depend on */
	uint64_t plan;	    /* a checksum of everything that the results depend on */
	int lock;
};

/* Makes the folders, and waits for their lock, except with --task, --pending or --merge. */
bool cache_open(struct cache *cache, struct job *job);
void cache_close(struct cache *cache);

/*
 * Adds the cached shards that are still valid, and marks their sources done. Derived ones are left
 * for cache_fetch, so that every run decides anew what is a copy and what is joined.
 */
void cache_load(const struct cache *cache, struct shards *done);
/* Gives a shard its folder and marks its sources done, if just that shard is cached. */
bool cache_fetch(const struct cache *cache, struct shard *shard);
/* Moves a finished shard's folder into the cache. */
bool cache_keep(const struct cache *cache, struct shard *shard);
void cache_remove_others(const struct cache *cache, const struct shards *shards);

#endif
