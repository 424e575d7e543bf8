/* tc-evidence: sums up a trace for a whole analysis. Any order; holds the spans, and the sums. */
#include "memory/lib/ceiling.h"
#include "parsers/lib/results.h"
#include "reading.h"
#include "rows.h"
#include "table/lib/seen.h"

#define SUMS_SHARE 4 /* they get a quarter of --memory, and the spans the rest */

#define LIST_TOPIC(name) &name##_topic,
static const struct topic *const topics[] = { TOPICS(LIST_TOPIC) };

struct evidence {
	struct tc_tool tool;
	struct options options;
	struct tc_nest_settings nesting;
	bool merge, list_fields;

	struct dictionary dictionary;
	struct table *tables; /* those of every topic */
	size_t table_count, capacity, first_table[TOPIC_COUNT];
};

static void make_tables(struct evidence *e)
{
	for (size_t i = 0; i < TOPIC_COUNT; i++) {
		e->first_table[i] = e->table_count;
		for (const struct table_plan *plan = topics[i]->tables; plan && plan->kind;
		     plan++) {
			TC_GROW(e->tables, e->capacity, e->table_count + 1);
			table_init(&e->tables[e->table_count++], plan, &e->tool, &e->dictionary);
		}
		if (topics[i]->set_up)
			topics[i]->set_up(e->tables + e->first_table[i]);
	}
}

static bool is_wanted(const struct options *options, const struct topic *topic)
{
	if (options->summary.keys.count)
		return topic == &summaries_topic;
	return options->partials || !topic->is_partial;
}

static void read_trace(struct evidence *e)
{
	struct reading reading;

	e->options.sums_memory = (size_t)e->nesting.memory / SUMS_SHARE;
	e->nesting.memory -= (int64_t)e->options.sums_memory;
	reading_init(&reading, &e->tool, &e->options, &e->dictionary, e->nesting);
	for (size_t i = 0; i < TOPIC_COUNT; i++)
		if (is_wanted(&e->options, topics[i]))
			start_topic(&reading, topics[i], e->tables + e->first_table[i]);
	if (e->list_fields && tc_ok(&e->tool)) {
		tc_list_fields(&e->tool, ~(tc_field_set)0);
		e->tool.log.stopped = true; /* as after --help */
	}
	read_input(&reading);
	reading_finish(&reading);
}

static void write_evidence(struct evidence *e)
{
	const char *const folder = e->options.partials;
	struct tc_tool *const t = &e->tool;
	struct tc_buf path = { 0 };

	if (!folder) {
		write_rows(t, e->tables, e->table_count);
	} else if (tc_output_to_file(&t->out, tc_partial_path(&path, folder, TC_EVIDENCE, NULL))) {
		write_rows(t, e->tables, e->table_count);
		tc_output_end_file(&t->out);
	}
	tc_buf_free(&path);
}

static void run(struct evidence *e)
{
	const struct options *const options = &e->options;

	if ((options->partials != NULL) + (options->summary.keys.count > 0) + e->merge > 1)
		tc_misuse(&e->tool, "give only one of --partials, --keys and --merge");
	if (options->partials && e->tool.output_path)
		tc_misuse(&e->tool, "--partials writes into its folder, so it takes no --output");
	if (tc_any_settings(&options->summary) && !options->summary.keys.count)
		tc_misuse(&e->tool, "--values and --stats need --keys");
	make_tables(e);
	if (e->merge)
		read_rows(&e->tool, &e->dictionary, e->tables, e->table_count);
	else
		read_trace(e);
	if (tc_ok(&e->tool))
		write_evidence(e);
	for (size_t i = 0; i < e->table_count; i++)
		table_free(&e->tables[i]);
	tc_free(e->tables);
	dictionary_free(&e->dictionary);
}

int main(int argc, char **argv)
{
	struct evidence e = { .nesting.memory = TC_NEST_MEMORY };
	struct options *const o = &e.options;
	const struct tc_option options[] = {
		{ "merge", 0, TC_FLAG, &e.merge, NULL, "read evidence instead of records" },
		{ "partials", 0, TC_TEXT, &o->partials, "DIR",
		  "write it into DIR, with summaries and call trees" },
		{ "bucket", 0, TC_DURATION, &o->bucket, "TIME",
		  "...with steps of this time (default " TC_DEFAULT_BUCKET ", or less)" },
		{ "part-name", 0, TC_REPEATED, &o->part_names, "NAME",
		  "...and this source for the next part's processes" },
		{ "keys", 'k', TC_LIST, &o->summary.keys, "LIST",
		  "instead, write one partial for tc-groupby --merge" },
		{ "values", 'v', TC_LIST, &o->summary.values, "LIST", "...of these fields" },
		{ "stats", 's', TC_LIST, &o->summary.stats, "LIST", "...with these statistics" },
		{ "list-fields", 0, TC_FLAG, &e.list_fields, NULL,
		  "print the fields that it would read, and stop" },
		TC_NEST_OPTIONS(e.nesting),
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

	if (tc_open(&e.tool, &spec, argc, argv) && tc_heed_ceiling(&e.tool))
		run(&e);
	return tc_close(&e.tool);
}
