#include "analysis.h"

#include "chain.h"
#include "disk.h"
#include "merge.h"
#include "messages.h"
#include "parsers/lib/results.h"
#include "publish.h"
#include "reading.h"
#include "siblings.h"
#include "warnings.h"

#include <stdlib.h>

/*
 * Each shard costs processes and time in the merge, but a large one is read again whole when one of
 * its files changes.
 */
#define FEW_SHARDS 8
#define MANY_SHARDS 64
#define SMALL_SHARD (INT64_C(8) << 20) /* is read again in a moment */
#define SHARDS_PER_JOB 4

struct analysis {
	struct job *job;
	struct cache cache;
	struct chain chain;
	struct shards done, replaced;
};

static pipeline *plan_shard(const struct shard *shard, const void *context)
{
	const struct chain *const chain = &((const struct analysis *)context)->chain;
	pipecmd *const evidence = stage("tc-evidence", "--partials", shard->folder, NULL);

	pipecmd_argf(evidence, "--hands=%zu", shard->hands);
	if (chain->settings->bucket)
		pipecmd_args(evidence, "--bucket", chain->settings->bucket, NULL);
	for (size_t i = 0; i < (has_parts(shard) ? shard->count : 1); i++)
		pipecmd_args(evidence, "--part-name", shard->sources[i]->name, NULL);
	pipeline *const stages = plan_chain(chain, shard, evidence);

	pipeline_want_outfile(stages, "/dev/null"); /* it would only get an error record */
	return stages;
}

/* A filter leaves gaps in the nesting, so each span must then carry its own path. */
static bool prepare_chain(struct analysis *a)
{
	const struct settings *const s = a->job->settings;
	struct chain *const chain = &a->chain;

	*chain = (struct chain){ .job = a->job, .settings = s, .needs_hierarchy = s->where };
	tc_list_add(&chain->selftime_options, TC_STR("--stack"));
	tc_list_add(&chain->selftime_options, TC_STR("--parent-cat"));
	for (size_t i = 0; i < s->where_fields.count; i++)
		tc_list_add(&chain->fields, tc_str_of(s->where_fields.items[i]));
	chain->needs_source = tc_list_has(&s->where_fields, "source");
	learn_filters(chain, a->job);
	return learn_fields(chain, stage("tc-evidence", "--apart", "--partials=.", NULL)) ||
	       tc_fail(a->job->tool, "tc-evidence cannot be run");
}

/* Counts the sources that are in no finished shard. `first` gets the first of them. */
static size_t count_unread(const struct job *job, const struct source **first)
{
	size_t count = 0;

	FOR_SOURCES (source, job)
		if (!source->done && is_in_task(job, source) && !count++)
			*first = source;
	return count;
}

static void make_results(struct analysis *a, const struct reading *reading)
{
	struct tc_buf results = { 0 }, summary = { 0 };
	struct census census;

	if (settle_sources(reading, &a->done, &census) && load_messages(a->job, &a->done) &&
	    make_folder(a->job->tool, path_in(&results, reading->scratch, "results")) &&
	    merge_results(a->job, reading->pool, &a->done, &census, results.at, &summary) &&
	    publish(&a->cache, results.at, tc_content(&summary))) {
		FOR_SHARDS (shard, &a->replaced) /* the next run starts from these too */
			move_shard(&a->done, shard);
		cache_remove_others(&a->cache, &a->done);
	}
	tc_buf_free(&results);
	tc_buf_free(&summary);
}

static size_t count_shards(const struct job *job)
{
	int64_t size = 0;

	FOR_SOURCES (source, job)
		size += !source->done && is_in_task(job, source) ? source->size : 0;
	return (size_t)TC_MAX(TC_MIN(size / SMALL_SHARD + 1, MANY_SHARDS),
			      TC_MAX(SHARDS_PER_JOB * job->settings->jobs, FEW_SHARDS));
}

static bool update(struct analysis *a)
{
	const struct settings *const s = a->job->settings;
	struct tc_tool *const t = a->job->tool;
	struct pool pool;

	pool_open(&pool, t, (size_t)s->jobs);
	char *const scratch = make_scratch(t, a->cache.folder.at, "scratch");
	const struct reading reading = { a->job,     &pool,	  scratch,
					 plan_shard, a,		  count_shards(a->job),
					 &a->cache,  &a->replaced };

	if (scratch && prepare_chain(a) && list_siblings(a->job, scratch, &a->chain.siblings) &&
	    read_sources(&reading, &a->done) && !s->task)
		make_results(a, &reading);
	if (scratch)
		remove_tree(scratch);
	tc_free(scratch);
	pool_close(&pool);
	return tc_ok(t);
}

static void tell(struct analysis *a, bool is_new)
{
	const struct settings *const s = a->job->settings;
	struct tc_tool *const t = a->job->tool;
	struct tc_buf text = { 0 }, path = { 0 };
	char *const page = realpath(tc_result_path(&path, s->dir, TC_PAGE, NULL), NULL);

	if ((is_new || !s->quiet) &&
	    load_path(&text, tc_result_path(&path, s->dir, TC_WARNINGS, NULL)))
		show_warnings(t, tc_content(&text), path.at);
	if (is_new && s->verbose && page)
		tc_putf(&t->out.buf, "wrote %s\n", page);
	if (!s->quiet && read_file(t, &text, a->cache.folder.at, "summary")) {
		tc_put(&t->out.buf, tc_content(&text));
		TC_PUT(&t->out.buf, "The page: ");
		tc_put_printable(&t->out.buf,
				 tc_str_of(tc_result_path(&path, s->dir, TC_PAGE, NULL)));
		tc_put_char(&t->out.buf, '\n');
	}
	tc_free(page);
	tc_buf_free(&text);
	tc_buf_free(&path);
}

static void run_step(struct analysis *a)
{
	const struct settings *const s = a->job->settings;
	const struct source *first = NULL;

	if (!s->force && results_are_current(&a->cache)) {
		if (!s->pending && !s->task)
			tell(a, false);
		return;
	}
	if (!may_publish(&a->cache) || !job_recognise(a->job))
		return;
	if (!s->force)
		cache_load(&a->cache, &a->done);
	const size_t unread = count_unread(a->job, &first);

	if (s->pending)
		tc_putf(&a->job->tool->out.buf, "%zu\n", unread);
	else if (s->merge && first)
		tc_fail(a->job->tool, "nothing was merged: %zu of %zu traces are unread, first %s",
			unread, a->job->count, first->name);
	else if (update(a) && !s->task)
		tell(a, true);
}

void analyse(struct job *job)
{
	struct analysis a = { .job = job };

	if (cache_open(&a.cache, job))
		run_step(&a);
	cache_close(&a.cache);
	chain_free(&a.chain);
	free_shards(&a.done);
	free_shards(&a.replaced);
}
