#include "analysis.h"

#include "cache.h"
#include "disk.h"
#include "merge.h"
#include "partials.h"
#include "reading.h"
#include "warnings.h"

#include <stdlib.h>

/*
 * A shard costs a dozen processes, but is read again whole when one of its files changes. So a few
 * files get one each, and many share enough of them to keep every core busy to the end.
 */
#define FEW_FILES 64
#define LEAST_SHARDS 32
#define SHARDS_PER_JOB 4

struct analysis {
	struct job *job;
	struct cache cache;
	struct shards done;
};

static pipeline *plan_shard(const struct shard *shard, const void *context)
{
	return plan_partials(shard, ((const struct analysis *)context)->job->settings);
}

static bool keep_shard(struct shard *shard, const void *context)
{
	return cache_keep(&((const struct analysis *)context)->cache, shard);
}

/* Those that are traces and are in no finished shard. `first` gets the first of them. */
static size_t count_unread(struct job *job, const struct source **first)
{
	size_t count = 0;

	for (struct source *source = job->sources; source < job->sources + job->count; source++) {
		if (!source->done && is_in_task(job, source)) {
			job_recognise(job, source);
			if (!source->left_out && !count++)
				*first = source;
		}
	}
	return count;
}

static bool read_the_rest(struct analysis *a, struct pool *pool, const char *scratch)
{
	const struct settings *const s = a->job->settings;
	const struct reading reading = { a->job, pool, scratch, plan_shard, keep_shard, a };
	const struct source *first = NULL;
	const size_t unread = count_unread(a->job, &first);
	struct shards queue = { 0 };

	if (s->merge && unread)
		return tc_fail(a->job->tool,
			       "nothing was merged: %zu of %zu traces are unread, first %s", unread,
			       a->job->count, first->name);
	deal(&queue, a->job,
	     unread <= FEW_FILES ? unread : (size_t)TC_MAX(LEAST_SHARDS, SHARDS_PER_JOB * s->jobs));
	return read_shards(&reading, &queue, &a->done) && job_has_traces(a->job);
}

static bool update(struct analysis *a)
{
	struct tc_tool *const t = a->job->tool;
	struct tc_buf results = { 0 };
	struct pool pool;

	pool_open(&pool, t, (size_t)a->job->settings->jobs);
	char *const scratch = make_scratch(t, a->cache.folder.at, "scratch");

	if (scratch && read_the_rest(a, &pool, scratch) && !a->job->settings->task &&
	    make_folder(t, path_in(&results, scratch, "results")) &&
	    merge_results(a->job, &pool, &a->done, results.at))
		cache_publish(&a->cache, results.at, &a->done);
	if (scratch)
		remove_tree(scratch);
	free(scratch);
	tc_buf_free(&results);
	pool_close(&pool);
	return tc_ok(t);
}

static void tell(struct analysis *a, bool is_new)
{
	const struct settings *const s = a->job->settings;
	struct tc_tool *const t = a->job->tool;
	struct tc_buf text = { 0 }, path = { 0 };
	char *const page = realpath(path_in(&path, s->dir, "report.html"), NULL);

	if ((is_new || !s->quiet) && read_file(t, &text, s->dir, "warnings.ndjson"))
		show_warnings(t, tc_content(&text), path_in(&path, s->dir, "warnings.ndjson"));
	if (is_new && s->verbose && page)
		tc_putf(&t->out.buf, "wrote %s\n", page);
	if (!s->quiet && read_file(t, &text, a->cache.folder.at, "summary")) {
		tc_put(&t->out.buf, tc_content(&text));
		TC_PUT(&t->out.buf, "The page: ");
		tc_put_printable(&t->out.buf, tc_str_of(path_in(&path, s->dir, "report.html")));
		tc_put_char(&t->out.buf, '\n');
	}
	free(page);
	tc_buf_free(&text);
	tc_buf_free(&path);
}

static void run_step(struct analysis *a)
{
	const struct settings *const s = a->job->settings;
	const bool is_current = !s->force && cache_is_current(&a->cache);
	const struct source *first;

	if (!is_current && !s->force)
		cache_load(&a->cache, &a->done);
	if (s->pending && !is_current)
		tc_putf(&a->job->tool->out.buf, "%zu\n", count_unread(a->job, &first));
	else if (!s->pending && (is_current || update(a)) && !s->task)
		tell(a, !is_current);
}

void analyse(struct job *job)
{
	struct analysis a = { .job = job };

	if (cache_open(&a.cache, job))
		run_step(&a);
	cache_close(&a.cache);
	free_shards(&a.done);
}
