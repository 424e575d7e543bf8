#include "trees.h"

#include "disk.h"
#include "event.h"

#include <ctype.h>
#include <stdlib.h>

#define SPANS "spans"
#define LONGEST_MEASURE 200 /* it is part of a file's name */

void trees_init(struct trees *trees, struct job *job)
{
	*trees = (struct trees){ .job = job, .measure_of = tc_zeroed(job->count, sizeof(char *)) };
}

/* As in cpu-clock-nanoseconds. */
static char *name_measure(struct tc_str event, struct tc_str unit)
{
	struct tc_buf name = { 0 };

	if (event.size && !tc_equal(event, unit)) {
		tc_put(&name, event);
		tc_put_char(&name, '-');
	}
	tc_put(&name, unit);
	name.size = TC_MIN(name.size, LONGEST_MEASURE);
	for (size_t i = 0; i < name.size; i++)
		if (!isalnum((uint8_t)name.at[i]) && name.at[i] != '_')
			name.at[i] = '-';
	tc_terminated(&name);
	return name.at;
}

void trees_note_samples(struct trees *trees, size_t source, struct tc_str event, struct tc_str unit)
{
	char *const measure = name_measure(tc_event_name(event), unit);
	char *const earlier = trees->measure_of[source];

	if (earlier && strcmp(earlier, measure) != 0)
		tc_fail(trees->job->tool,
			"%s: these profiles differ in event or unit, so they cannot be read together",
			trees->job->sources[source].name);
	free(earlier);
	trees->measure_of[source] = measure;
}

static const char *measure_of_samples(const struct trees *trees, const struct shard *shard)
{
	return trees->measure_of[shard->sources[0] - trees->job->sources];
}

static const char *result_name(struct tc_buf *name, const char *prefix, const char *measure,
			       const char *ending)
{
	name->size = 0;
	tc_putf(name, "%s-%s.%s", prefix, measure, ending);
	return tc_terminated(name);
}

/* Gives the paths of the shards' trees of that measure. */
static struct tc_list parts_of(const struct trees *trees, const struct shards *shards,
			       const char *measure)
{
	struct tc_list parts = { 0 };
	struct tc_buf path = { 0 };

	for (const struct shard *shard = shards->all; shard < shards->all + shards->count;
	     shard++) {
		const char *const sampled = measure_of_samples(trees, shard);

		if (sampled && strcmp(measure, sampled) == 0 &&
		    has_content(shard->folder, "sample-tree"))
			tc_list_add(&parts,
				    tc_str_of(path_in(&path, shard->folder, "sample-tree")));
		if (strcmp(measure, SPANS) == 0 && parser_of(shard)->has_spans &&
		    has_content(shard->folder, "span-tree"))
			tc_list_add(&parts, tc_str_of(path_in(&path, shard->folder, "span-tree")));
	}
	tc_buf_free(&path);
	return parts;
}

static void merge_tree(struct trees *trees, struct pool *pool, const struct shards *shards,
		       const char *folder, const char *measure)
{
	if (tc_list_has(&trees->measures, measure))
		return;
	struct tc_list parts = parts_of(trees, shards, measure);
	struct tc_buf name = { 0 };

	if (!parts.count)
		return;
	tc_list_add(&trees->measures, tc_str_of(measure));
	pool_run(pool, into_file(pipeline_new_commands(concatenation(&parts),
						       stage("tc-flametree", NULL), NULL),
				 folder, result_name(&name, "tree", measure, "ndjson")));
	tc_buf_free(&name);
}

void merge_trees(struct trees *trees, struct pool *pool, const struct shards *shards,
		 const char *folder)
{
	merge_tree(trees, pool, shards, folder, SPANS);
	for (size_t i = 0; i < trees->job->count; i++)
		if (trees->measure_of[i])
			merge_tree(trees, pool, shards, folder, trees->measure_of[i]);
}

void draw_trees(const struct trees *trees, struct pool *pool, const char *title, const char *folder)
{
	struct tc_buf name = { 0 }, path = { 0 };

	for (size_t i = 0; i < trees->measures.count; i++) {
		const char *const measure = trees->measures.items[i];
		const char *const tree =
			path_in(&path, folder, result_name(&name, "tree", measure, "ndjson"));
		pipecmd *const drawing = stage("tc-flamegraph", tree, NULL);

		pipecmd_argf(drawing, "--title=%s: %s", title, measure);
		pool_run(pool, into_file(just(drawing), folder,
					 result_name(&name, "flame", measure, "svg")));
		pool_run(pool, into_file(just(stage("tc-flametree", "--top", tree, NULL)), folder,
					 result_name(&name, "top", measure, "ndjson")));
	}
	tc_buf_free(&name);
	tc_buf_free(&path);
}

void trees_free(struct trees *trees)
{
	for (size_t i = 0; i < trees->job->count; i++)
		free(trees->measure_of[i]);
	free((void *)trees->measure_of);
	tc_list_free(&trees->measures);
}
