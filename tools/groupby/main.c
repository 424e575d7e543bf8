/* tc-groupby: a row of statistics for each group of records. Any order; holds the groups. */
#include "groupby/lib/partial.h"
#include "memory/lib/ceiling.h"
#include "merge.h"
#include "records.h"
#include "rows.h"

#define DEFAULT_MEMORY (INT64_C(512) << 20)

struct groupby {
	struct tc_tool tool;
	struct tc_settings settings;
	struct tc_list summaries;
	int64_t memory;
	bool partial, merge;
};

static void summarise(struct groupby *g)
{
	struct tc_tool *const t = &g->tool;
	struct tc_settings adopted = { 0 };
	struct tc_summary summary;

	if (tc_summary_init(&summary, t, &g->settings, (size_t)g->memory) &&
	    (!(g->partial || g->merge) || tc_check_partial_plan(&summary))) {
		if (g->merge)
			merge_partials(&summary, &adopted);
		else
			read_records(t, &summary, 1);
	}
	if (tc_ok(t) && g->partial)
		tc_write_partial(&summary);
	else if (tc_ok(t))
		write_rows(&summary);
	tc_summary_free(&summary);
	tc_settings_free(&adopted);
}

/* Reads the --summary at `position`. It must be valid, and have an output of its own. */
static bool read_summary(struct groupby *g, struct tc_settings *all, size_t position)
{
	const char *const json = g->summaries.items[position];

	if (!tc_read_settings(&all[position], tc_str_of(json)) || !all[position].output)
		return tc_misuse(
			&g->tool,
			"--summary takes an object such as {\"output\":\"io\",\"keys\":[\"op\"],\"rates\":true}, not '%s'",
			json);
	for (size_t i = 0; i < position; i++)
		if (strcmp(all[i].output, all[position].output) == 0)
			return tc_misuse(&g->tool, "two summaries would go to '%s'", all[i].output);
	return true;
}

static void summarise_many_ways(struct groupby *g)
{
	struct tc_tool *const t = &g->tool;
	const size_t count = g->summaries.count;
	struct tc_settings *const settings = tc_zeroed(count, sizeof(*settings));
	struct tc_summary *const summaries = tc_zeroed(count, sizeof(*summaries));

	for (size_t i = 0; i < count && tc_ok(t); i++)
		if (read_summary(g, settings, i) &&
		    tc_summary_init(&summaries[i], t, &settings[i], (size_t)g->memory / count))
			tc_check_partial_plan(&summaries[i]);
	if (tc_ok(t))
		read_records(t, summaries, count);
	for (size_t i = 0; i < count; i++) {
		if (tc_ok(t) && tc_write_to(t, settings[i].output)) {
			tc_write_partial(&summaries[i]);
			tc_output_end_file(&t->out);
		}
		tc_summary_free(&summaries[i]);
		tc_settings_free(&settings[i]);
	}
	tc_free(summaries);
	tc_free(settings);
}

static void run(struct groupby *g)
{
	const bool has_settings = tc_any_settings(&g->settings) || g->settings.job_time;

	if (g->summaries.count && (g->merge || g->tool.output_path || has_settings))
		tc_misuse(&g->tool,
			  "--summary reads records, and has all its options in its object");
	else if (g->summaries.count)
		summarise_many_ways(g);
	else
		summarise(g);
}

int main(int argc, char **argv)
{
	struct groupby g = { .memory = DEFAULT_MEMORY };
	const struct tc_option options[] = {
		{ "keys", 'k', TC_LIST, &g.settings.keys, "LIST",
		  "fields to group by; also ts:1s, size:bin, file:dir, name:family" },
		{ "values", 'v', TC_LIST, &g.settings.values, "LIST",
		  "default: dur,self_time,child_time,size,value" },
		{ "stats", 's', TC_LIST, &g.settings.stats, "LIST",
		  "default: sum,min,max,mean,std; also p50, p99.9, ..." },
		{ "distinct", 0, TC_LIST, &g.settings.distinct, "LIST",
		  "count the different values of these fields" },
		{ "fill", 0, TC_FLAG, &g.settings.fill, NULL, "add the empty buckets of time" },
		{ "spread", 0, TC_FLAG, &g.settings.spread, NULL,
		  "share times and sizes among the buckets they cover" },
		{ "max-buckets", 0, TC_INTEGER, &g.settings.max_buckets, "N",
		  "double the buckets' width until N of them suffice" },
		{ "rates", 0, TC_FLAG, &g.settings.rates, NULL,
		  "add bandwidths, ops, intensity, busy_time and wall_time" },
		{ "fractions", 0, TC_FLAG, &g.settings.fractions, NULL,
		  "add shares of the job, the parent and the root" },
		{ "job-time", 0, TC_DURATION, &g.settings.job_time, "TIME",
		  "for --fractions; default: first start to last end" },
		{ "partial", 0, TC_FLAG, &g.partial, NULL,
		  "write state for --merge instead of rows" },
		{ "merge", 0, TC_FLAG, &g.merge, NULL, "read partials instead of records" },
		{ "summary", 0, TC_REPEATED, &g.summaries, "JSON",
		  "write a partial to a file; repeat for many in one pass" },
		{ "memory", 'm', TC_SIZE, &g.memory, "SIZE",
		  "for the intervals of --rates (default 512M)" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-groupby",
		.about =
			"Writes a row for each group of records: its keys, count and FIELD_STAT columns.\n"
			"It waits for the end of the input. On a terminal it shows a table.",
		.example =
			"tc-dft-parse x.pfw | tc-groupby --keys cat,name --stats sum,p99 --rates",
		.options = options,
	};

	if (tc_open(&g.tool, &spec, argc, argv) && tc_heed_ceiling(&g.tool))
		run(&g);
	return tc_close(&g.tool);
}
