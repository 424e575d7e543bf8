/* Puts shards through their pipelines, several at once, and finds the trace behind a failure. */
#ifndef READING_H
#define READING_H

#include "pool.h"
#include "shards.h"

struct reading {
	struct job *job;
	struct pool *pool;
	const char *scratch; /* each shard gets a folder in here */
	/* The pipeline that fills the shard's folder. */
	pipeline *(*plan)(const struct shard *shard, const void *context);
	/* Called for a shard whose folder is complete, or NULL. */
	bool (*keep)(struct shard *shard, const void *context);
	const void *context;
};

/* Uses up `queue`, and adds the finished shards to `done`. */
bool read_shards(const struct reading *reading, struct shards *queue, struct shards *done);

/* The start of a shard's pipeline: its parser. `fields` may be NULL. */
pipecmd *parsing(const struct shard *shard, const struct settings *s, const char *fields,
		 bool with_source);
/* Adds tc-hierarchy, which leaves the file `threads`, and then tc-selftime with the filter. */
void add_nesting(pipeline *stages, const struct shard *shard, const struct settings *s,
		 pipecmd *selftime);
/* The start of a merge: the file of that name from every shard. */
pipeline *each_shards(const struct shards *shards, const char *file);
void add_filter(pipeline *stages, const struct settings *s);

#endif
