/* tc-flamegraph: draws tc-flametree's nodes as one SVG. Holds every node until the input ends. */
#include "graph.h"
#include "memory/lib/ceiling.h"

#define LEAST_WIDTH 400
#define MOST_WIDTH 100000

static void run(struct tc_tool *t, const struct look *look)
{
	struct graph graph = { 0 };

	if (look->width < LEAST_WIDTH || look->width > MOST_WIDTH)
		tc_misuse(t, "--width takes %d to %d pixels", LEAST_WIDTH, MOST_WIDTH);
	else if (read_graph(t, &graph) && graph.count)
		write_svg(t, &graph, look);
	tc_free(graph.frames);
	tc_intern_free(&graph.names);
	tc_buf_free(&graph.unit);
}

int main(int argc, char **argv)
{
	struct look look = { .title = "Flame graph", .width = 1200, .max_frames = INT64_MAX };
	const struct tc_option options[] = {
		{ "title", 0, TC_TEXT, &look.title, "TEXT", "the heading" },
		{ "width", 0, TC_INTEGER, &look.width, "PIXELS", "default: 1200" },
		{ "icicle", 0, TC_FLAG, &look.icicle, NULL, "put the roots at the top" },
		{ "all", 0, TC_FLAG, &look.all, NULL, "draw frames below 0.01% too" },
		{ "max-frames", 0, TC_INTEGER, &look.max_frames, "N", "draw only the N widest" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-flamegraph",
		.role = TC_WRITER,
		.about =
			"Draws the nodes from tc-flametree as one SVG with zoom and search, once the\n"
			"input has ended. Nodes from tc-diff are red if they grew, blue if they shrank.",
		.example = "perf script | tc-stack-parse | tc-flametree | tc-flamegraph -o cpu.svg",
		.options = options,
	};
	struct tc_tool tool;

	if (tc_open(&tool, &spec, argc, argv) && tc_heed_ceiling(&tool))
		run(&tool, &look);
	return tc_close(&tool);
}
