/* Puts shards through their pipelines, several at once, and finds the trace behind a failure. */
#ifndef READING_H
#define READING_H

#include "cache.h"
#include "census.h"
#include "pool.h"

struct reading {
	struct job *job;
	struct pool *pool;
	const char *scratch; /* each shard gets a folder in here */
	/* The pipeline that fills the shard's folder. */
	pipeline *(*plan)(const struct shard *shard, const void *context);
	const void *context;
	size_t shard_count;	   /* how many shards the sources should be dealt to */
	const struct cache *cache; /* or NULL */
	struct shards *replaced; /* gets the finished shards that others have taken the place of */
};

/* Uses up `queue`, and adds the finished shards to `done`. */
bool read_shards(const struct reading *reading, struct shards *queue, struct shards *done);
/* Deals the sources that are not done into shards, and reads those. */
bool read_sources(const struct reading *reading, struct shards *done);
/* Once all sources are read: leaves out the copies, so that `done` has each event once. */
bool drop_copies(const struct reading *reading, struct shards *done);
/* The same, and then reads again, together, the sources that share threads. */
bool settle_sources(const struct reading *reading, struct shards *done, struct census *census);

#endif
