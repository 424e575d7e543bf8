/* A shard is some sources that go through one pipeline, and its folder of partial results. */
#ifndef SHARDS_H
#define SHARDS_H

#include "job.h"

/* Whether the sources are nested together, as the main pipeline would. */
enum joining {
	APART,
	JOINED,		      /* but left apart if they prove to be two runs */
	JOINED_WITHOUT_HOSTS, /* by their times; the main pipeline would not join them */
	JOINED_FOR_GOOD,      /* if they prove to be two runs, the analysis fails */
};

struct shard {
	struct source **sources;
	size_t count, capacity;
	int64_t size;
	char *folder;
	size_t hands; /* the jobs that it takes while it is read; see hands.h */
	enum joining joining;
	bool is_derived; /* from what other shards showed, so it holds only while they do */
};

struct shards {
	struct shard *all;
	size_t count, capacity;
};

#define FOR_SHARDS(shard, shards)                                                                  \
	for (struct shard * (shard) = (shards)->all;                                               \
	     (shard) && (shard) < (shards)->all + (shards)->count; (shard)++)

/* Few traces of DFTracer have GPU work, so only those pay for tc-gpu, which Chrome's plan has. */
static inline const struct tc_format_plan *plan_for(enum tc_format format, bool has_gpu_work)
{
	return tc_format_plan(format == TC_DFTRACER && has_gpu_work ? TC_CHROME_JSON : format);
}

static inline const struct tc_format_plan *plan_of(const struct shard *shard)
{
	return plan_for(shard->sources[0]->format, shard->sources[0]->has_gpu_work);
}

/* Whether its records have the field `part`, which is the position of their source from 1. */
static inline bool has_parts(const struct shard *shard)
{
	return plan_of(shard)->has_parts && !shard->sources[0]->is_set && !shard->joining;
}

struct shard *add_shard(struct shards *shards);
void add_to_shard(struct shard *shard, struct source *source);
/* Moves a shard to the end of another list. */
void move_shard(struct shards *to, struct shard *shard);
/* Whether this run is to read the source. With --task it reads only a share of them. */
bool is_in_task(const struct job *job, const struct source *source);
/* Deals the unread sources into shards. Those that may share one go into `wanted` for each format.
 */
void deal(struct shards *shards, struct job *job, size_t wanted);
void free_shard(struct shard *shard);
void free_shards(struct shards *shards);

#endif
