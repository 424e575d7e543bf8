#include "summary.h"

#include "chain.h"
#include "disk.h"
#include "messages.h"
#include "reading.h"
#include "siblings.h"
#include "warnings.h"

#include <fcntl.h>
#include <stdlib.h>

#define PARTIAL_FILE "partial"

struct summary {
	struct job *job;
	struct chain chain;
	struct shards done, replaced;
	bool goes_by_ids; /* uses the ids of spans, which are unique only within a pipeline */
};

static pipecmd *grouping(const char *program, const struct settings *settings)
{
	pipecmd *const command = stage(program, NULL);

	with_each(command, "--keys", &settings->keys);
	with_each(command, "--values", &settings->values);
	return with_each(command, "--stats", &settings->stats);
}

/* Adds each name as it is, and without a suffix such as the :1s of ts:1s. */
static void add_named(struct tc_list *named, const struct tc_list *fields)
{
	for (size_t i = 0; i < fields->count; i++) {
		tc_list_add(named, tc_str_of(fields->items[i]));
		tc_list_add(named,
			    (struct tc_str){ fields->items[i], strcspn(fields->items[i], ":") });
	}
}

/* tc-evidence nests and sums in one step, which is faster, but it refuses some keys and values. */
static void prepare_chain(struct summary *s)
{
	const struct settings *const settings = s->job->settings;
	struct chain *const chain = &s->chain;
	struct tc_list *const named = &chain->fields;
	pipecmd *const trial = grouping("tc-evidence", settings);

	chain->settings = settings;
	chain->job = s->job;
	add_named(named, &settings->keys);
	add_named(named, &settings->values);
	add_named(named, &settings->where_fields);
	chain->needs_source = tc_list_has(named, "source");
	s->goes_by_ids = tc_list_has(named, "event_id") || tc_list_has(named, "parent_id") ||
			 tc_list_has(named, "root_id");
	if (tc_list_has(named, "parent_cat"))
		tc_list_add(&chain->selftime_options, TC_STR("--parent-cat"));
	if (tc_list_has(named, "stack")) {
		tc_list_add(&chain->selftime_options, TC_STR("--stack"));
		tc_list_add(named, TC_STR("name"));
	}
	tc_list_add(named, TC_STR("part"));
	pipecmd_discard_err(trial, true);
	chain->needs_hierarchy = !learn_fields(chain, trial) || settings->where;
	if (chain->needs_hierarchy)
		learn_fields(chain, stage("tc-evidence", "--keys=kind", NULL));
}

static pipeline *into_output(pipeline *stages, const struct tc_tool *t)
{
	pipeline_want_out(stages, fcntl(tc_output_descriptor(&t->out), F_DUPFD_CLOEXEC, 3));
	return stages;
}

static pipeline *plan_shard(const struct shard *shard, const void *context)
{
	const struct summary *const s = context;
	pipecmd *const reducer =
		grouping(s->chain.needs_hierarchy ? "tc-groupby" : "tc-evidence", s->job->settings);
	pipeline *const stages = plan_chain(&s->chain, shard, reducer);

	if (s->goes_by_ids)
		return into_output(stages, s->job->tool);
	if (s->chain.needs_hierarchy)
		pipecmd_arg(reducer, "--partial");
	pipecmd_argf(reducer, "--output=%s/" PARTIAL_FILE, shard->folder);
	return stages;
}

static pipeline *plan_search_for_copies(const struct shard *shard, const void *context)
{
	return plan_ledger(&((const struct summary *)context)->chain, shard);
}

/* What one pipeline has written cannot be taken back, so copies must be found before it starts. */
static bool drop_copies_first(struct summary *s, struct reading search)
{
	search.plan = plan_search_for_copies;
	return !may_have_copies(s->job) ||
	       (read_sources(&search, &s->done) && drop_copies(&search, &s->done));
}

/* Whether one run of one parser can take all of the sources, just as they are. */
static bool can_join_all(const struct job *job)
{
	bool can = !job->settings->apart;

	FOR_SOURCES (source, job)
		can &= strcmp(tc_parser_of(source->format), tc_parser_of(job->sources->format)) ==
			       0 &&
		       (job->count == 1 || !(source->is_set || source->salvage));
	return can;
}

/* Reads all sources with one parser, as a pipeline typed by hand would. */
static bool read_in_one_pipeline(struct summary *s, const struct reading *reading)
{
	struct shards queue = { 0 };

	if (!can_join_all(s->job))
		return tc_fail(s->job->tool, "the ids of spans need traces of one format, "
					     "without --together, --apart or --salvage");
	if (s->goes_by_ids && !drop_copies_first(s, *reading))
		return false;
	free_shards(&s->done);
	add_shard(&queue)->joining = JOINED_FOR_GOOD;
	FOR_SOURCES (source, s->job)
		if (source->paths.count)
			add_to_shard(queue.all, source);
	return read_shards(reading, &queue, &s->done);
}

static bool read_in_shards(struct summary *s, const struct reading *reading)
{
	struct census census;

	return read_sources(reading, &s->done) && settle_sources(reading, &s->done, &census);
}

static void merge_partials(struct summary *s, struct pool *pool)
{
	struct tc_list paths = { 0 };
	struct tc_buf path = { 0 };

	FOR_SHARDS (shard, &s->done)
		tc_list_add(&paths, tc_str_of(path_in(&path, shard->folder, PARTIAL_FILE)));
	pipecmd *const merger = within(summary_merger(s->job->settings), s->job->settings->budget);

	pool_run(pool, into_output(merging(&paths, merger), s->job->tool));
	pool_finish(pool);
	tc_buf_free(&path);
}

static void summarise(struct job *job, struct pool *pool, const char *scratch)
{
	struct summary s = { .job = job };
	const struct reading reading = { job, pool,	  scratch, plan_shard,
					 &s,  pool->size, NULL,	   &s.replaced };

	prepare_chain(&s);
	if (list_siblings(job, scratch, &s.chain.siblings) &&
	    (s.goes_by_ids ? read_in_one_pipeline : read_in_shards)(&s, &reading) &&
	    load_messages(job, &s.done))
		show_job_warnings(job);
	if (tc_ok(job->tool) && !s.goes_by_ids)
		merge_partials(&s, pool);
	chain_free(&s.chain);
	free_shards(&s.done);
	free_shards(&s.replaced);
}

void write_summary(struct job *job)
{
	const char *const temporary = getenv("TMPDIR");
	struct pool pool;

	if (!accepts(grouping("tc-groupby", job->settings), NULL))
		tc_misuse(job->tool, "--keys, --values or --stats is wrong");
	if (!tc_ok(job->tool) || !job_recognise(job))
		return;
	pool_open(&pool, job->tool, (size_t)job->settings->jobs);
	char *const scratch =
		make_scratch(job->tool, temporary && *temporary ? temporary : "/tmp", "tc-analyse");

	if (scratch) {
		summarise(job, &pool, scratch);
		remove_tree(scratch);
	}
	tc_free(scratch);
	pool_close(&pool);
}
