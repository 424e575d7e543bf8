#include "hot_path.h"

#include "frames.h"

/* Lighter call paths are not read, which bounds the memory. */
#define LEAST_NODE 0.001
/* The path goes on into a function that has this much of the last one's weight, and of all. */
#define MOST_OF_CALLER 0.4
#define LEAST_OF_ALL 0.15

/* A call path. In an array of them, each is followed by those under it, up to `end`. */
struct node {
	const struct tc_row *row;
	size_t end;
	bool is_own, is_on_path;
	bool is_hot; /* it lies under every function of the path so far */
};

struct tree {
	struct node *nodes;
	size_t count;
};

static double depth_of(const struct node *node)
{
	return tc_number(node->row, "depth");
}

static struct tree read_tree(struct tc_job *job, const char *measure, double whole)
{
	const struct tc_rows rows = tc_tree_nodes(job, measure, LEAST_NODE * whole);
	const struct tree tree = { tc_lasting(rows.count, sizeof(struct node)), rows.count };
	size_t library_end = 0;

	for (size_t i = tree.count; i--;) {
		struct node *const node = &tree.nodes[i];

		*node = (struct node){ rows.at[i], i + 1, .is_hot = true };
		while (node->end < tree.count && depth_of(&tree.nodes[node->end]) > depth_of(node))
			node->end = tree.nodes[node->end].end;
	}
	for (size_t i = 0; i < tree.count; i++) {
		if (i < library_end)
			continue;
		const enum frame_owner owner = owner_of_frame(rows.at[i]->name);

		tree.nodes[i].is_own = owner == OWN_FRAME;
		library_end = owner == LIBRARY_FRAME ? tree.nodes[i].end : library_end;
	}
	return tree;
}

/* Sums the hot nodes by function, wherever they are called from. Recursion counts once. */
static struct tc_rows hot_functions(struct tree tree, bool are_own)
{
	TC_MAP(size_t) counted_to = { 0 };
	struct tc_index functions = { 0 };

	for (size_t i = 0; i < tree.count; i++) {
		const struct node *const node = &tree.nodes[i];

		if (!node->is_hot || node->is_on_path || node->is_own != are_own ||
		    !node->row->name)
			continue;
		size_t *const end = TC_MAP_AT(&counted_to, TC_BYTES(node->row->name));

		if (i >= *end) {
			tc_file(&functions, node->row->name, NULL, node->row);
			*end = node->end;
		}
	}
	TC_MAP_FREE(&counted_to);
	return functions.sums;
}

static void narrow_to(struct tree tree, const char *function)
{
	for (size_t i = 0, end = 0; i < tree.count; i++) {
		struct node *const node = &tree.nodes[i];

		if (node->is_hot && node->row->name == function) {
			node->is_on_path = true;
			end = TC_MAX(end, node->end);
		}
		node->is_hot = i < end;
	}
}

/* Frames that only start a thread, or have no symbol, are looked through. */
static void add_callees(struct tc_rows *callees, struct tree tree, size_t caller)
{
	for (size_t i = caller + 1; i < tree.nodes[caller].end;) {
		const struct node *const node = &tree.nodes[i];
		const enum frame_owner owner = owner_of_frame(node->row->name);
		const bool is_named = owner != NAMELESS_FRAME && owner != STARTING_FRAME;

		if (node->row->name != tree.nodes[caller].row->name &&
		    (is_named || node->end == i + 1))
			TC_APPEND(callees, node->row);
		i = is_named ? node->end : i + 1;
	}
}

static void describe_last(struct hot_path *path, struct tree tree, const char *function)
{
	struct tc_rows callees = { 0 };

	for (size_t i = 0; i < tree.count; i++) {
		if (tree.nodes[i].is_hot && tree.nodes[i].row->name == function) {
			path->self += tc_number(tree.nodes[i].row, "self");
			add_callees(&callees, tree, i);
		}
	}
	path->callees = tc_ranked(tc_group_names(callees));
}

struct hot_path find_hot_path(struct tc_job *job, const char *measure, double whole)
{
	const struct tree tree = read_tree(job, measure, whole);
	struct hot_path path = { 0 };

	for (const struct tc_row *last = NULL;;) {
		/* Of equals this is the first, which is the caller. */
		const struct tc_row *const next = tc_longest(hot_functions(tree, true));

		if (next->weight <= 0 || (last && (next->weight < MOST_OF_CALLER * last->weight ||
						   next->weight < LEAST_OF_ALL * whole)))
			break;
		TC_APPEND(&path.functions, last = next);
		narrow_to(tree, last->name);
	}
	if (path.functions.count)
		describe_last(&path, tree, path.functions.at[path.functions.count - 1]->name);
	path.beneath = tc_ranked(hot_functions(tree, false));
	return path;
}
