/* tc-groupby: a row of statistics for each group of records. Any order; holds the groups. */
#include "partial.h"
#include "records.h"
#include "rows.h"

int main(int argc, char **argv)
{
	struct settings settings = { 0 };
	bool partial = false, merge = false;
	const struct tc_option options[] = {
		{ "keys", 'k', TC_LIST, &settings.keys, "LIST",
		  "fields to group by; also ts:1s, size:bin, file:dir, name:family" },
		{ "values", 'v', TC_LIST, &settings.values, "LIST",
		  "default: dur,self_time,child_time,size,value" },
		{ "stats", 's', TC_LIST, &settings.stats, "LIST",
		  "default: sum,min,max,mean,std; also p50, p99.9, ..." },
		{ "distinct", 0, TC_LIST, &settings.distinct, "LIST",
		  "count the different values of these fields" },
		{ "fill", 0, TC_FLAG, &settings.fill, NULL, "add the empty buckets of time" },
		{ "spread", 0, TC_FLAG, &settings.spread, NULL,
		  "share times and sizes among the buckets they cover" },
		{ "rates", 0, TC_FLAG, &settings.rates, NULL,
		  "add bandwidths, ops, intensity, busy_time and wall_time" },
		{ "fractions", 0, TC_FLAG, &settings.fractions, NULL,
		  "add shares of the job, the parent and the root" },
		{ "job-time", 0, TC_DURATION, &settings.job_time, "TIME",
		  "for --fractions; default: first start to last end" },
		{ "partial", 0, TC_FLAG, &partial, NULL,
		  "write state for --merge instead of rows" },
		{ "merge", 0, TC_FLAG, &merge, NULL, "read partials instead of records" },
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
	struct tc_tool t;
	struct summary summary = { .tool = &t, .first_start = INT64_MAX, .last_end = INT64_MIN };

	if (tc_open(&t, &spec, argc, argv) && plan_make(&summary.plan, &t, &settings) &&
	    (!(partial || merge) || check_partial_plan(&summary))) {
		if (merge)
			merge_partials(&summary, &settings);
		else
			read_records(&summary);
	}
	if (tc_ok(&t) && partial)
		write_partial(&summary);
	else if (tc_ok(&t))
		write_rows(&summary);
	summary_free(&summary);
	return tc_close(&t);
}
