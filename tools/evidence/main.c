/* tc-evidence: sums up a trace for a whole analysis. Any order; holds the spans, and the sums. */
#include "hands.h"
#include "memory/lib/ceiling.h"
#include "parsers/lib/results.h"
#include "rows.h"
#include "table/lib/seen.h"

#define SUMS_SHARE 4 /* they get a quarter of --memory, and the spans the rest */

struct request {
	struct tc_nest_settings nesting;
	int64_t hands;
	bool merge, list_fields;
};

static void read_trace(struct evidence *e, const struct request *request)
{
	struct hands hands = { .evidence = e, .wanted = request->hands };
	struct tc_nest_settings nesting = request->nesting;

	e->options.sums_memory = (size_t)(nesting.memory / SUMS_SHARE / request->hands);
	nesting.memory -= nesting.memory / SUMS_SHARE;
	nesting.walk = walk_with_hands;
	nesting.walker = &hands;
	reading_init(&e->reading, &e->tool, &e->options, &e->dictionary, nesting);
	start_topics(e);
	if (request->list_fields && tc_ok(&e->tool)) {
		tc_list_fields(&e->tool, ~(tc_field_set)0);
		e->tool.log.stopped = true; /* as after --help */
	}
	read_input(&e->reading);
	finish_topics(&e->reading);
	write_evidence(e);
	reading_free(&e->reading);
	wait_for_hands(&hands);
}

static bool check_options(struct evidence *e, const struct request *request)
{
	const struct options *const options = &e->options;

	if ((options->partials != NULL) + (options->summary.keys.count > 0) + request->merge > 1)
		tc_misuse(&e->tool, "give only one of --partials, --keys and --merge");
	if (options->partials && e->tool.output_path)
		tc_misuse(&e->tool, "--partials writes into its folder, so it takes no --output");
	if (tc_any_settings(&options->summary) && !options->summary.keys.count)
		tc_misuse(&e->tool, "--values and --stats need --keys");
	if (request->hands < 1 || request->hands > MOST_HANDS)
		tc_misuse(&e->tool, "--hands takes 1 to %d", MOST_HANDS);
	if (request->hands > 1 && !options->partials)
		tc_misuse(&e->tool, "--hands needs --partials");
	return tc_ok(&e->tool);
}

static void run(struct evidence *e, const struct request *request)
{
	make_tables(e);
	if (request->merge) {
		read_rows(&e->tool, &e->dictionary, e->tables, e->table_count);
		write_evidence(e);
	} else {
		read_trace(e, request);
	}
	free_tables(e);
	dictionary_free(&e->dictionary);
}

int main(int argc, char **argv)
{
	struct evidence e = { 0 };
	struct request request = { .nesting.memory = TC_NEST_MEMORY, .hands = 1 };
	struct options *const o = &e.options;
	const struct tc_option options[] = {
		{ "merge", 0, TC_FLAG, &request.merge, NULL, "read evidence instead of records" },
		{ "partials", 0, TC_TEXT, &o->partials, "DIR",
		  "write it into DIR, with summaries and call trees" },
		{ "bucket", 0, TC_DURATION, &o->bucket, "TIME",
		  "...with steps of this time (default " TC_DEFAULT_BUCKET ", or less)" },
		{ "part-name", 0, TC_REPEATED, &o->part_names, "NAME",
		  "...and this source for the next part's processes" },
		{ "hands", 0, TC_INTEGER, &request.hands, "N",
		  "...and share the threads among N processes" },
		{ "keys", 'k', TC_LIST, &o->summary.keys, "LIST",
		  "instead, write one partial for tc-groupby --merge" },
		{ "values", 'v', TC_LIST, &o->summary.values, "LIST", "...of these fields" },
		{ "stats", 's', TC_LIST, &o->summary.stats, "LIST", "...with these statistics" },
		{ "list-fields", 0, TC_FLAG, &request.list_fields, NULL,
		  "print the fields that it would read, and stop" },
		TC_NEST_OPTIONS(request.nesting),
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-evidence",
		.about =
			"Nests a trace's spans, and sums up all that a whole analysis needs of it.\n"
			"tc-analyse runs it. It waits for the end of the input.",
		.example = "tc-dft-parse x.pfw | tc-evidence",
		.options = options,
	};

	if (tc_open(&e.tool, &spec, argc, argv) && tc_heed_ceiling(&e.tool) &&
	    check_options(&e, &request))
		run(&e, &request);
	return tc_close(&e.tool);
}
