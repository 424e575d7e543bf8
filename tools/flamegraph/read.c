/* Reads nodes, checks that they form a tree, and places each within its parent. */
#include "flamegraph/lib/last_stack.h"
#include "graph.h"

#include <math.h>

#define ADVICE "run tc-flametree just before tc-flamegraph"

/* A frame on the path to the latest one. */
struct ancestor {
	size_t frame;
	tc_wide filled; /* by its children so far */
};

struct reader {
	struct tc_tool *tool;
	struct graph *graph;
	tc_field stack, self, total, unit, self_old, total_old, old, new;
	struct ancestor *path; /* by level */
	size_t levels, capacity;
	struct tc_buf scratch;
	struct tc_last_stack last_stack; /* its values are names */
	/* The first node that does not fit its parent. Negative weights may yet explain it. */
	bool has_misfit;
	struct tc_message misfit;
};

static bool need_weight(struct reader *r, const struct tc_record *record, tc_field field,
			tc_wide *weight)
{
	return tc_parse_wide(tc_unquoted(tc_get(record, field)), WEIGHT_SCALE, weight) ||
	       tc_reject_field(r->tool, record, field, "a number");
}

static double weight_or(struct reader *r, const struct tc_record *record, tc_field field,
			double absent)
{
	tc_wide weight = 0;

	return tc_has(record, field) && need_weight(r, record, field, &weight) ? (double)weight :
										 absent;
}

static double growth(double old, double new)
{
	old = fmax(old, 0);
	new = fmax(new, 0);
	return old == new ? 0 : (new - old) / fmax(old, new);
}

/* Sets the frame's name and level. The rest of its stack must be the path to an earlier frame. */
static bool find_place(struct reader *r, const struct tc_record *record, struct frame *frame)
{
	struct graph *const graph = r->graph;
	struct tc_str rest = tc_get(record, r->stack), item;

	tc_skip_known_frames(&r->last_stack, &rest);
	frame->level = (uint32_t)r->last_stack.count;
	frame->name = tc_known_value(&r->last_stack);
	while (tc_type_of(tc_get(record, r->stack)) == TC_ARRAY && tc_next_item(&rest, &item)) {
		if (frame->level &&
		    (frame->level >= r->levels ||
		     graph->frames[r->path[frame->level].frame].name != frame->name))
			return tc_reject(r->tool,
					 "this node's parent is missing or out of order; " ADVICE);
		frame->name = tc_intern(&graph->names, tc_to_text(item, &r->scratch));
		frame->level++;
		tc_know_frame(&r->last_stack, rest, frame->name);
	}
	return frame->level || tc_reject_field(r->tool, record, r->stack, "an array of names");
}

static bool fit_in_parent(struct reader *r, struct frame *frame)
{
	struct ancestor *const above = &r->path[frame->level - 1];
	struct frame *const parent = &r->graph->frames[above->frame];

	if (__builtin_add_overflow(parent->left, above->filled, &frame->left) ||
	    __builtin_add_overflow(above->filled, frame->total, &above->filled))
		return tc_reject(r->tool, "the weights add up to more than 1e29");
	if (frame->level == 1) {
		parent->total = above->filled;
		parent->total_old += frame->total_old;
		parent->growth = growth(parent->total_old, (double)parent->total);
	}
	if (!frame->total && (parent->total || frame->level == 1))
		r->graph->vanished += frame->total_old;
	if (!r->has_misfit && (above->filled > parent->total || frame->total < 0)) {
		r->has_misfit = true;
		r->misfit = tc_at_line(r->tool->in, TC_FAILURE);
	}
	return true;
}

/* Adds up the totals afresh, from the self weights above 0, and places the frames by those. */
static void leave_out_negatives(struct reader *r)
{
	struct graph *const graph = r->graph;

	if (!r->path)
		return;
	memset(r->path, 0, r->capacity * sizeof(*r->path));
	for (size_t i = graph->count; i--;) {
		struct frame *const frame = &graph->frames[i];
		struct ancestor *const own = &r->path[frame->level];

		frame->self = TC_MAX(frame->self, 0);
		if (__builtin_add_overflow(frame->self, own->filled, &frame->total) ||
		    (i && __builtin_add_overflow(own[-1].filled, frame->total, &own[-1].filled)))
			tc_fail(r->tool, "the weights add up to more than 1e29");
		own->filled = 0;
	}
	for (size_t i = 1; i < graph->count && tc_ok(r->tool); i++) {
		struct frame *const frame = &graph->frames[i];
		struct ancestor *const above = &r->path[frame->level - 1];

		frame->left = graph->frames[above->frame].left + above->filled;
		above->filled += frame->total;
		r->path[frame->level] = (struct ancestor){ i, 0 };
	}
}

static void add_frame(struct reader *r, const struct frame *frame)
{
	struct graph *const graph = r->graph;

	r->levels = frame->level + (size_t)1;
	TC_GROW(r->path, r->capacity, r->levels);
	r->path[frame->level] = (struct ancestor){ graph->count, 0 };
	TC_GROW(graph->frames, graph->capacity, graph->count + 1);
	graph->frames[graph->count++] = *frame;
}

/* The first node decides the unit, and whether this is a diff. */
static bool is_like_the_first(struct reader *r, const struct tc_record *record)
{
	struct graph *const graph = r->graph;
	const struct tc_str unit = tc_to_text(tc_get(record, r->unit), &r->scratch);

	if (!graph->count) {
		tc_put(&graph->unit, unit);
		graph->is_diff = tc_has(record, r->total_old);
		add_frame(r, &(struct frame){ .name = tc_intern(&graph->names, TC_STR("all")) });
	}
	if (graph->is_diff != tc_has(record, r->total_old))
		return tc_reject(r->tool, "only some of the nodes come from tc-diff");
	return tc_equal(unit, tc_content(&graph->unit)) ||
	       tc_reject(r->tool, "this node's unit is '%.*s', but earlier ones have '%.*s'",
			 TC_SHOW(unit), TC_SHOW(tc_content(&graph->unit)));
}

static void read_node(struct reader *r, const struct tc_record *record)
{
	struct frame frame = { 0 };

	if (!is_like_the_first(r, record) || !find_place(r, record, &frame) ||
	    !need_weight(r, record, r->self, &frame.self) ||
	    !need_weight(r, record, r->total, &frame.total))
		return;
	if (r->graph->is_diff) {
		frame.self_old = weight_or(r, record, r->self_old, 0);
		frame.total_old = weight_or(r, record, r->total_old, 0);
		frame.growth = growth(weight_or(r, record, r->old, frame.total_old),
				      weight_or(r, record, r->new, (double)frame.total));
	}
	r->graph->negative -= fmin((double)frame.self, 0);
	if (fit_in_parent(r, &frame))
		add_frame(r, &frame);
}

bool read_graph(struct tc_tool *t, struct graph *graph)
{
	struct reader r = { .tool = t, .graph = graph };
	struct tc_record record;

	r.stack = tc_want(t, "stack");
	r.self = tc_want(t, "self");
	r.total = tc_want(t, "total");
	r.unit = tc_want(t, "unit");
	r.self_old = tc_want(t, "self_old");
	r.total_old = tc_want(t, "total_old");
	r.old = tc_want(t, "old");
	r.new = tc_want(t, "new");
	while (tc_next(t, &record)) {
		if (tc_kind_of(&record) == TC_NODE)
			read_node(&r, &record);
		else
			tc_reject(t, "this record is not a node; " ADVICE);
	}
	if (tc_ok(t) && graph->negative > 0)
		leave_out_negatives(&r);
	else if (r.has_misfit)
		tc_tell(&t->log, r.misfit,
			"this node and its siblings outweigh their parent; " ADVICE);
	tc_free(r.path);
	tc_last_stack_free(&r.last_stack);
	tc_buf_free(&r.scratch);
	return tc_ok(t);
}
