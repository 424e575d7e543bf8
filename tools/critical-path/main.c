/*
 * tc-critical-path: writes the chain of work that the end of a run waited for. It holds a little
 * for each thread and name; the calls go to TMPDIR beyond --memory.
 */
#include "leads.h"
#include "memory/lib/ceiling.h"
#include "shorten.h"
#include "source.h"
#include "sums.h"
#include "table/lib/seen.h"
#include "write.h"

#define LIST_SOURCE(name) &name##_source,
static const struct source *const all_sources[] = { SOURCES(LIST_SOURCE) };

struct request {
	const char *shorten;
	int64_t memory;
	bool all, lists_fields;
};

/* tc-evidence can then work on the calls while the path is found. */
static void announce_sums(struct tc_tool *t)
{
	tc_put_text(tc_begin(t), "kind", "path-follows");
	tc_end(t);
	tc_output_flush(&t->out);
}

static void read_graph(struct graph *g, const struct request *request)
{
	struct tc_tool *const t = g->tool;
	const struct source *sources[TC_COUNT(all_sources)];
	void *states[TC_COUNT(all_sources)];
	size_t count = 0;
	struct tc_record record;

	for (size_t i = 0; i < TC_COUNT(all_sources); i++)
		if (!request->all || all_sources[i]->has_sums)
			sources[count++] = all_sources[i];
	for (size_t i = 0; i < count; i++) {
		states[i] = tc_zeroed(1, sources[i]->state_size);
		sources[i]->start(states[i], g);
	}
	if (request->lists_fields)
		tc_list_fields(t, ~(tc_field_set)0);
	while (!request->lists_fields && tc_next(t, &record)) {
		if (request->all)
			tc_emit(t, &record);
		for (size_t i = 0; i < count && !sources[i]->take(states[i], &record); i++)
			continue;
	}
	if (request->all && g->has_steps)
		announce_sums(t);
	for (size_t i = 0; i < count; i++) {
		sources[i]->finish(states[i]);
		tc_free(states[i]);
	}
	tc_sorter_sort(&g->steps);
	tc_sorter_mark(&g->steps);
}

static void write_path(struct graph *g, struct shortening *shortening, bool as_sums)
{
	const struct change change = change_of(shortening);
	struct path path = find_path(g, &change);

	if (as_sums) {
		write_sums(g, &path);
		write_leads(g, &path);
	} else {
		write_pieces(g, &path);
	}
	if (change.kept && !shortening->has_matched)
		tc_warn(g->tool, "no work matches --shorten, so this is the path as it was");
	path_free(&path);
}

static void run(struct tc_tool *t, const struct request *request, struct shortening *shortening)
{
	struct graph g;

	graph_init(&g, t, request->memory);
	shortening->graph = &g;
	if (shortening->by > 1)
		tc_misuse(t, "--by takes a share of 100%% at most");
	else if (request->shorten && request->all)
		tc_misuse(t, "give --shorten or --all, not both");
	else if (request->shorten)
		read_shortening(shortening, request->shorten);
	read_graph(&g, request);
	if (tc_ok(t) && g.has_steps)
		write_path(&g, shortening, request->all);
	else if (!request->all && !request->lists_fields && tc_saw(t, TC_KIND) + tc_saw(t, TC_DUR))
		tc_warn(t, "no record has both a start and a length, so there is no path");
	free_shortening(shortening);
	graph_free(&g);
}

int main(int argc, char **argv)
{
	struct request request = { .memory = INT64_C(512) << 20 };
	struct shortening shortening = { .by = 1 };
	const struct tc_option options[] = {
		{ "shorten", 's', TC_TEXT, &request.shorten, "EXPR",
		  "replay the run without the work that matches" },
		{ "by", 0, TC_FRACTION, &shortening.by, "SHARE", "...or without this share of it" },
		{ "memory", 'm', TC_SIZE, &request.memory, "SIZE",
		  "spill to TMPDIR beyond this (default 512M)" },
		{ "all", 0, TC_FLAG, &request.all, NULL,
		  "pass on every record, and add the path's sums" },
		{ "list-fields", 0, TC_FLAG, &request.lists_fields, NULL,
		  "name the fields that it reads, and stop" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-critical-path",
		.about =
			"Writes the chain of work that the end of the run waited for, once the input ends.\n"
			"Its pieces never overlap, and add up to the wall time.",
		.example =
			"tc-strace-parse log | tc-critical-path | tc-groupby --keys state,command",
		.options = options,
	};
	struct tc_tool t;

	if (tc_open(&t, &spec, argc, argv) && tc_heed_ceiling(&t))
		run(&t, &request, &shortening);
	return tc_close(&t);
}
