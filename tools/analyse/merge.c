#include "merge.h"

#include "disk.h"
#include "manifest.h"
#include "messages.h"
#include "partials.h"
#include "reading.h"
#include "trees.h"
#include "warnings.h"

#include <stdlib.h>
#include <unistd.h>

struct merge {
	struct job *job;
	struct pool *pool;
	const struct shards *shards;
	const char *folder;
	struct census census;
	struct trees trees;
};

static bool check_threads(struct merge *m)
{
	if (!take_census(&m->census, m->job, m->shards))
		return false;
	if (m->census.split.size)
		return refuse_split(&m->census, m->job);
	if (m->census.possible_split.size)
		add_warning(&m->job->warnings,
			    "%s, which name no host, and was taken for two threads; %s",
			    tc_terminated(&m->census.possible_split),
			    tc_terminated(&m->census.advice));
	return true;
}

static void merge_view(struct merge *m, const struct view *view)
{
	pipeline *const stages = each_shards(m->shards, view->name);
	struct tc_buf name = { 0 };

	pipeline_command(stages, stage("tc-groupby", "--merge", NULL));
	if (view->rows)
		pipeline_command(stages, stage("tc-where", "--quiet", view->rows, NULL));
	tc_putf(&name, "%s.ndjson", view->name);
	pool_run(m->pool, into_file(stages, m->folder, tc_terminated(&name)));
	tc_buf_free(&name);
}

static void merge_evidence(struct merge *m)
{
	static const char *const files[] = { "span-evidence", "state-evidence", "iowait-evidence" };
	struct tc_list parts = { 0 };
	struct tc_buf path = { 0 };

	for (const struct shard *shard = m->shards->all; shard < m->shards->all + m->shards->count;
	     shard++) {
		const size_t count = parser_of(shard)->has_scheduler ? TC_COUNT(files) : 1;

		for (size_t i = 0; i < count; i++)
			tc_list_add(&parts, tc_str_of(path_in(&path, shard->folder, files[i])));
	}
	pipecmd *const merging = stage("tc-evidence", "--merge", NULL);

	pool_run(m->pool, into_file(pipeline_new_commands(concatenation(&parts), merging, NULL),
				    m->folder, "evidence.ndjson"));
	tc_buf_free(&path);
}

/* Each row gets its source's name in place of its part. */
static void join_processes(struct merge *m)
{
	struct tc_buf out = { 0 };
	struct rows rows;
	const bool has_rows = rows_gather(&rows, m->job, m->shards, "processes");
	const tc_field kind = rows_want(&rows, "kind");
	const tc_field event = rows_want(&rows, "event"), unit = rows_want(&rows, "unit");

	while (has_rows && rows_next(&rows)) {
		TC_PUT(&out, "{\"source\":");
		tc_put_string(&out, tc_str_of(m->job->sources[rows.source].name));
		tc_put_members(&out, &rows.record, TC_BIT(rows.part));
		TC_PUT(&out, "}\n");
		if (TC_IS(tc_get(&rows.record, kind), "\"sample\""))
			trees_note_samples(&m->trees, rows.source,
					   tc_unquoted(tc_get(&rows.record, event)),
					   tc_unquoted(tc_get(&rows.record, unit)));
	}
	if (!out.size && m->job->settings->where)
		add_warning(&m->job->warnings, "no record passes the filter %s",
			    m->job->settings->where);
	write_file(m->job->tool, m->folder, "processes.ndjson", tc_content(&out));
	rows_free(&rows);
	tc_buf_free(&out);
}

static bool merge_partials(struct merge *m)
{
	struct tc_buf warnings = { 0 };

	merge_evidence(m);
	join_processes(m);
	for (const struct view *view = views; view->name; view++)
		merge_view(m, view);
	merge_trees(&m->trees, m->pool, m->shards, m->folder);
	put_warnings(&warnings, m->job);
	write_file(m->job->tool, m->folder, "warnings.ndjson", tc_content(&warnings));
	tc_buf_free(&warnings);
	return pool_finish(m->pool) && write_manifest(m->job, &m->census, m->folder);
}

static void run_on_results(struct merge *m, const char *program, const char *option,
			   const char *file)
{
	pool_run(m->pool,
		 into_file(just(stage(program, option, m->folder, NULL)), m->folder, file));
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

static void present(struct merge *m)
{
	char *const title = title_of(m->job);
	struct tc_buf summary = { 0 };

	run_on_results(m, "tc-diagnose", "--notes", "findings.ndjson");
	run_on_results(m, "tc-diagnose", "--format=text", "findings.txt");
	draw_trees(&m->trees, m->pool, title, m->folder);
	pool_finish(m->pool);
	run_on_results(m, "tc-report", "--format=html", "report.html");
	run_on_results(m, "tc-report", "--format=text", "figures.txt");
	if (pool_finish(m->pool)) {
		take_text(m, &summary, "figures.txt");
		take_text(m, &summary, "findings.txt");
		write_file(m->job->tool, m->folder, "summary", tc_content(&summary));
	}
	tc_buf_free(&summary);
	free(title);
}

bool merge_results(struct job *job, struct pool *pool, const struct shards *shards,
		   const char *folder)
{
	struct merge m = { .job = job, .pool = pool, .shards = shards, .folder = folder };

	trees_init(&m.trees, job);
	if (load_messages(job, shards) && check_threads(&m) && merge_partials(&m))
		present(&m);
	trees_free(&m.trees);
	census_free(&m.census);
	return tc_ok(job->tool);
}
