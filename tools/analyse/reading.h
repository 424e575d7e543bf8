/* Puts shards through their pipelines, several at once, and finds the trace behind a failure. */
#ifndef READING_H
#define READING_H

#include "census.h"
#include "pool.h"

struct reading {
	struct job *job;
	struct pool *pool;
	const char *scratch; /* each shard gets a folder in here */
	/* The pipeline that fills the shard's folder. */
	pipeline *(*plan)(const struct shard *shard, const void *context);
	/* Called for a shard whose folder is complete, or NULL. */
	bool (*keep)(struct shard *shard, const void *context);
	const void *context;
	size_t shard_count; /* how many shards the sources should be dealt to */
};

/* Uses up `queue`, and adds the finished shards to `done`. */
bool read_shards(const struct reading *reading, struct shards *queue, struct shards *done);
/* Deals the sources that are not done into shards, and reads those. */
bool read_sources(const struct reading *reading, struct shards *done);
/* Once all sources are read: finds those that share threads, and reads them again together. */
bool join_sources(const struct reading *reading, struct shards *done, struct census *census);

#endif
