#include "shards.h"

#include <stdlib.h>

#define MOST_SOURCES 256 /* so that their names fit on a command line */
#define FILE_COST 8192	 /* opening a file costs about as much as reading this many bytes */

struct shard *add_shard(struct shards *shards)
{
	TC_GROW(shards->all, shards->capacity, shards->count + 1);
	shards->all[shards->count] = (struct shard){ 0 };
	return &shards->all[shards->count++];
}

void add_to_shard(struct shard *shard, struct source *source)
{
	if (shard->count == shard->capacity)
		shard->sources = tc_grow(shard->sources, &shard->capacity, shard->count + 1,
					 sizeof(struct source *));
	shard->sources[shard->count++] = source;
	shard->size += source->size + FILE_COST;
}

void move_shard(struct shards *to, struct shard *shard)
{
	*add_shard(to) = *shard;
	*shard = (struct shard){ 0 };
}

/* In a shard, records and messages tell sources apart by path, so a path must need no escapes. */
static bool may_share(const struct source *source)
{
	struct tc_buf shown = { 0 };
	const struct tc_str path = tc_str_of(source->paths.items[0]);

	tc_put_printable(&shown, path);
	const bool is_plain = tc_equal(tc_content(&shown), path);

	tc_buf_free(&shown);
	return is_plain && tc_format_plan(source->format)->has_parts && !source->is_set &&
	       !source->salvage;
}

static int larger_source_first(const void *a, const void *b)
{
	const struct source *const x = *(struct source *const *)a;
	const struct source *const y = *(struct source *const *)b;

	return x->size != y->size ? TC_ORDER(y->size, x->size) : TC_ORDER(x, y);
}

static int earlier_shard_first(const void *a, const void *b)
{
	const struct shard *const x = a, *const y = b;

	return TC_ORDER(x->sources[0], y->sources[0]);
}

static int larger_shard_first(const void *a, const void *b)
{
	const struct shard *const x = a, *const y = b;

	return x->size != y->size ? TC_ORDER(y->size, x->size) : earlier_shard_first(a, b);
}

/* Takes the sources largest first, and adds each to the smallest shard that has room. */
static void share_out(struct shards *shards, struct shard *pile, size_t wanted)
{
	const size_t first = shards->count;
	const size_t count = TC_MAX(TC_MIN(wanted, pile->count), 2 * pile->count / MOST_SOURCES);

	qsort(pile->sources, pile->count, sizeof(struct source *), larger_source_first);
	for (size_t i = 0; i < count; i++)
		add_to_shard(add_shard(shards), pile->sources[i]);
	for (size_t i = count; i < pile->count; i++) {
		struct shard *smallest = NULL;

		for (struct shard *s = shards->all + first; s < shards->all + shards->count; s++)
			if (s->count < MOST_SOURCES && (!smallest || s->size < smallest->size))
				smallest = s;
		add_to_shard(smallest ? smallest : add_shard(shards), pile->sources[i]);
	}
}

/* Tasks run at different times, so a share must not depend on what is done already. */
bool is_in_task(const struct job *job, const struct source *source)
{
	return !job->settings->task ||
	       (source - job->sources) % job->settings->task_count == job->settings->task_index;
}

void deal(struct shards *shards, struct job *job, size_t wanted)
{
	const struct settings *const s = job->settings;

	for (enum tc_format format = 0; tc_format_plan(format); format++) {
		struct shard pile = { 0 };

		FOR_SOURCES (source, job)
			if (source->format == format && !source->done && is_in_task(job, source))
				add_to_shard(may_share(source) ? &pile : add_shard(shards), source);
		if (pile.count)
			share_out(shards, &pile, wanted);
		free_shard(&pile);
	}
	/* Large ones first, so that the run does not end with one core at work on one of them. */
	if (shards->count)
		qsort(shards->all, shards->count, sizeof(*shards->all),
		      s->jobs > 1 ? larger_shard_first : earlier_shard_first);
}

void free_shard(struct shard *shard)
{
	tc_free(shard->sources);
	tc_free(shard->folder);
	*shard = (struct shard){ 0 };
}

void free_shards(struct shards *shards)
{
	for (size_t i = 0; i < shards->count; i++)
		free_shard(&shards->all[i]);
	tc_free(shards->all);
	*shards = (struct shards){ 0 };
}
