#include "merge.h"

#include "chain.h"
#include "disk.h"
#include "manifest.h"
#include "parsers/lib/results.h"
#include "warnings.h"

#include <unistd.h>

#define FINDINGS_TEXT "findings"
#define FIGURES_TEXT "figures"
/* Evidence, files, functions, processes and a tree can have any number of rows. */
#define LARGE_MERGES 5

struct merge {
	struct job *job;
	struct pool *pool;
	const struct shards *shards;
	const char *folder;
	struct tc_list measures;
	struct tc_buf path;
};

static const char *path_of(struct merge *m, enum tc_result result, const char *measure)
{
	return tc_result_path(&m->path, m->folder, result, measure);
}

static void make(struct merge *m, pipeline *stages, enum tc_result result, const char *measure)
{
	const struct settings *const s = m->job->settings;
	/* The page is made by two programs: tc-report runs tc-flamegraph. */
	const int64_t memory = memory_of_one_in(s, LARGE_MERGES) / (result == TC_PAGE ? 2 : 1);

	for (int i = 0; i < pipeline_get_ncommands(stages); i++)
		within(pipeline_get_command(stages, i), memory - memory / OWN_SHARE);
	pool_run(m->pool, into_file(stages, path_of(m, result, measure)));
}

/* Feeds the shards' partials of a result to `merger`. A shard may lack a measure's tree. */
static pipeline *partials(struct merge *m, enum tc_result result, const char *measure,
			  pipecmd *merger)
{
	struct tc_list paths = { 0 };

	FOR_SHARDS (shard, m->shards)
		if (tc_partial_path(&m->path, shard->folder, result, measure) &&
		    (!measure || access(m->path.at, F_OK) == 0))
			tc_list_add(&paths, tc_content(&m->path));
	return merging(&paths, merger);
}

/* Those that may take longest start first. */
static void merge_partials(struct merge *m)
{
	make(m, partials(m, TC_EVIDENCE, NULL, stage("tc-evidence", "--merge", NULL)), TC_EVIDENCE,
	     NULL);
	FOR_SHARDS (shard, m->shards)
		tc_list_measures(&m->measures, shard->folder);
	for (size_t i = 0; i < m->measures.count; i++)
		make(m, partials(m, TC_TREE, m->measures.items[i], stage("tc-flametree", NULL)),
		     TC_TREE, m->measures.items[i]);
	for (enum tc_result result = 0; result < TC_SUMMARIES; result++) {
		pipeline *const stages =
			partials(m, result, NULL, summary_merger(m->job->settings));

		if (result == TC_BANDWIDTH)
			pipeline_command(stages,
					 stage("tc-where", "--quiet", "has size_sum", NULL));
		make(m, stages, result, NULL);
	}
}

static bool describe_job(struct merge *m, const struct census *census)
{
	const char *const where = m->job->settings->where;
	struct tc_buf text = { 0 };

	if (where && load_path(&text, path_of(m, TC_LAYERS, NULL)) && !text.size)
		add_warning(m->job, "", "no record passes the filter %s", where);
	text.size = 0;
	put_warnings(&text, m->job);
	write_path(m->job->tool, path_of(m, TC_WARNINGS, NULL), tc_content(&text));
	text.size = 0;
	put_manifest(&text, m->job, census, path_of(m, TC_TIMELINE, NULL));
	write_path(m->job->tool, path_of(m, TC_JOB, NULL), tc_content(&text));
	tc_buf_free(&text);
	return tc_ok(m->job->tool);
}

static void rank_frames(struct merge *m, const char *measure)
{
	make(m, just(stage("tc-flametree", "--top", path_of(m, TC_TREE, measure), NULL)), TC_TOP,
	     measure);
}

static void draw_tree(struct merge *m, const char *measure)
{
	char *const title = title_of(m->job);
	pipecmd *const drawing = stage("tc-flamegraph", path_of(m, TC_TREE, measure), NULL);

	pipecmd_argf(drawing, "--title=%s%s%s", title ? title : "", title ? ": " : "", measure);
	make(m, just(drawing), TC_FLAME, measure);
	tc_free(title);
}

/* tc-diagnose or tc-report, which also leaves its text in the file `text`. */
static pipecmd *presenter(struct merge *m, const char *program, const char *text)
{
	return stage(program, m->folder, "--text-to", path_in(&m->path, m->folder, text), NULL);
}

static pipeline *diagnosing(struct merge *m)
{
	const struct settings *const s = m->job->settings;
	pipecmd *const command = presenter(m, "tc-diagnose", FINDINGS_TEXT);

	pipecmd_args(command, "--notes", "--shown-as", s->dir, NULL);
	pipecmd_args(command, "--path-to", path_of(m, TC_PATH_SUMS, NULL), NULL);
	if (s->baseline)
		pipecmd_args(command, "--baseline", s->baseline, NULL);
	return just(command);
}

/* Adds a file's text to `summary`, and removes the file. */
static void take_text(struct merge *m, struct tc_buf *summary, const char *file)
{
	struct tc_buf text = { 0 };

	if (read_file(m->job->tool, &text, m->folder, file) && text.size) {
		tc_put(summary, tc_content(&text));
		tc_put_char(summary, '\n');
	}
	unlink(path_in(&text, m->folder, file));
	tc_buf_free(&text);
}

static void present(struct merge *m, struct tc_buf *summary)
{
	const size_t of_spans =
		(size_t)tc_list_has(&m->measures, TC_SPANS) + tc_list_has(&m->measures, TC_TRACKS);

	for (size_t i = 0; i < m->measures.count; i++)
		rank_frames(m, m->measures.items[i]);
	if (m->measures.count > of_spans) /* a profile's verdict reads its top frames */
		pool_finish(m->pool);
	make(m, diagnosing(m), TC_FINDINGS, NULL);
	pool_finish(m->pool);
	make(m, just(presenter(m, "tc-report", FIGURES_TEXT)), TC_PAGE, NULL);
	for (size_t i = 0; i < m->measures.count; i++)
		draw_tree(m, m->measures.items[i]);
	if (pool_finish(m->pool)) {
		take_text(m, summary, FINDINGS_TEXT);
		take_text(m, summary, FIGURES_TEXT);
	}
}

bool merge_results(struct job *job, struct pool *pool, const struct shards *shards,
		   const struct census *census, const char *folder, struct tc_buf *summary)
{
	struct merge m = { .job = job, .pool = pool, .shards = shards, .folder = folder };

	merge_partials(&m);
	if (pool_finish(pool) && describe_job(&m, census))
		present(&m, summary);
	tc_list_free(&m.measures);
	tc_buf_free(&m.path);
	return tc_ok(job->tool);
}
