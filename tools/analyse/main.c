/* tc-analyse: runs the other tools over a whole job, on all cores. Holds a little for each file. */
#include "analysis.h"
#include "parsers/lib/results.h"
#include "publish.h"
#include "summary.h"

#include <malloc.h>

#define KEPT_FREE (4 << 20)

static void identify(struct tc_tool *t)
{
	tc_read_from(t, t->operands.items, 1);
	if (!tc_next_file(t))
		return;
	const enum tc_format format = tc_likely_format(tc_file_sample(t->in));

	if (format && format != TC_RECORDS)
		tc_putf(&t->out.buf, "%s\n", tc_advice_on(format));
}

static void guard(struct tc_tool *t, const char *writer)
{
	const enum tc_format format = trace_in(t->operands.items[0], writer);

	if (format)
		tc_putf(&t->out.buf, "%s\n", tc_advice_on(format));
}

static void run(struct tc_tool *t, struct settings *s)
{
	struct job job;

	/* Each file is sniffed through new buffers, which would else go back to the kernel. */
	mallopt(M_MMAP_THRESHOLD, KEPT_FREE);
	mallopt(M_TRIM_THRESHOLD, KEPT_FREE);
	t->out.is_ndjson = s->keys.count;
	if (!settings_complete(s, t))
		return;
	if (job_find(&job, t, s)) {
		if (s->keys.count)
			write_summary(&job);
		else
			analyse(&job);
	}
	job_free(&job);
}

int main(int argc, char **argv)
{
	struct settings s = { 0 };
	const char *writer = NULL;
	const struct tc_option options[] = {
		{ "dir", 'd', TC_TEXT, &s.dir, "DIR", "where the results go (default tc-out)" },
		{ "baseline", 'b', TC_TEXT, &s.baseline, "OLD",
		  "also say what grew since the results in OLD" },
		{ "keys", 'k', TC_LIST, &s.keys, "LIST",
		  "instead, write one summary, as tc-groupby does" },
		{ "values", 'v', TC_LIST, &s.values, "LIST", "with --keys, as for tc-groupby" },
		{ "stats", 's', TC_LIST, &s.stats, "LIST", "with --keys, as for tc-groupby" },
		{ "where", 0, TC_TEXT, &s.where, "EXPR",
		  "count only these records, as for tc-where" },
		{ "title", 0, TC_TEXT, &s.title, "TEXT", "the page's heading" },
		{ "bucket", 0, TC_TEXT, &s.bucket, "TIME",
		  "the charts' finest step (default " TC_DEFAULT_BUCKET ", or less)" },
		{ "skip", 0, TC_REPEATED, &s.skip, "PATTERNS", "files to leave out" },
		{ "salvage", 0, TC_REPEATED, &s.salvage, "PATTERNS",
		  "damaged traces, to read as far as possible" },
		{ "together", 0, TC_REPEATED, &s.together, "PATTERNS",
		  "each names files that share threads" },
		{ "apart", 0, TC_FLAG, &s.apart, NULL,
		  "files never share threads, whatever their ids" },
		{ "dft-flags", 0, TC_REPEATED, &s.flags[0], "WORDS", "options for tc-dft-parse" },
		{ "stack-flags", 0, TC_REPEATED, &s.flags[1], "WORDS",
		  "options for tc-stack-parse" },
		{ "gpu-flags", 0, TC_REPEATED, &s.flags[2], "WORDS", "options for tc-gpu" },
		{ "ftrace-flags", 0, TC_REPEATED, &s.flags[3], "WORDS",
		  "options for tc-ftrace-parse" },
		{ "jobs", 'j', TC_INTEGER, &s.jobs, "N",
		  "pipelines at once (default: one for each core)" },
		{ "memory", 'm', TC_SIZE, &s.memory, "SIZE",
		  "for all of them (default: half of what there is)" },
		{ "job-memory", 0, TC_SIZE, &s.job_memory, "SIZE",
		  "for the sorting in each pipeline" },
		{ "keep-going", 0, TC_FLAG, &s.keep_going, NULL,
		  "after a bad trace, look for others" },
		{ "force", 0, TC_FLAG, &s.force, NULL, "read all traces, even unchanged ones" },
		{ "quiet", 'q', TC_FLAG, &s.quiet, NULL, "show no progress and no summary" },
		{ "verbose", 0, TC_FLAG, &s.verbose, NULL, "name each trace that is read" },
		{ "identify", 0, TC_FLAG, &s.identify, NULL,
		  "instead, say which tool reads one trace" },
		{ "guard", 0, TC_TEXT, &writer, "TOOL", "...but only if TOOL must not replace it" },
		{ "pending", 0, TC_FLAG, &s.pending, NULL,
		  "for a job array: count the unread traces" },
		{ "task", 0, TC_TEXT, &s.task, "I/N", "...read one of N shares of them" },
		{ "merge", 0, TC_FLAG, &s.merge, NULL, "...make the results once all are read" },
		{ "under-make", 0, TC_FLAG, &s.under_make, NULL, "name settings as tc.mk does" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-analyse",
		.role = TC_WRITER,
		.operands = "TRACES",
		.about =
			"Analyses a whole job on all cores: says why it was slow, and writes summaries,\n"
			"flame graphs and a page. TRACES are files or folders, in any format we read.",
		.example = "tc-analyse traces/",
		.options = options,
	};
	struct tc_tool tool;

	if (tc_open(&tool, &spec, argc, argv))
		writer ? guard(&tool, writer) : s.identify ? identify(&tool) : run(&tool, &s);
	tc_list_free(&s.where_fields);
	tc_list_free(&s.programs);
	return tc_close(&tool);
}
