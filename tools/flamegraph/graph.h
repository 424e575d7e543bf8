/* The frames of a flame graph, and the ways in and out. */
#ifndef GRAPH_H
#define GRAPH_H

#include "tc.h"

/* Weights count billionths of the unit, so that children fit their parent exactly. */
#define WEIGHT_SCALE 9
#define WEIGHT_ONE 1e9

struct frame {
	tc_wide left, self, total;
	double self_old, total_old; /* in a diff */
	double growth;		    /* from -1, vanished, to 1, new */
	uint32_t name, level;
};

struct graph {
	struct frame *frames; /* parents first; [0], at level 0, stands for the whole */
	size_t count, capacity;
	struct tc_intern names;
	struct tc_buf unit;
	bool is_diff;
	double vanished; /* the old weight of the paths that now have none */
	double negative; /* the self weights below 0, which have no width */
};

struct look {
	const char *title;
	int64_t width, max_frames;
	bool icicle, all;
};

/* Leaves no frames if there were no nodes. */
bool read_graph(struct tc_tool *t, struct graph *graph);
void write_svg(struct tc_tool *t, const struct graph *graph, const struct look *look);

/* What the picture carries with it. */
extern const char flamegraph_graph_css[], flamegraph_graph_js[];

#endif
