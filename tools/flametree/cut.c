/* The finished tree: its totals, the cut, and the order of siblings. */
#include "tree.h"

#include <stdlib.h>

void tree_add_up(struct tree *tree)
{
	tc_free(tree->buckets);
	tree->buckets = NULL;
	tree->totals = tc_zeroed(tree->count, sizeof(*tree->totals));
	for (struct walk walk = { 0 }; tree_step(tree, &walk);) {
		const struct node *const node = &tree->nodes[walk.node];

		if (walk.leaving) {
			tree->totals[walk.node] += node->self;
			tree->totals[node->parent] += tree->totals[walk.node];
		}
	}
}

static int by_name(const void *a, const void *b, void *tree)
{
	return tc_compare(tree_name(tree, *(const uint32_t *)a),
			  tree_name(tree, *(const uint32_t *)b));
}

static int by_total(const void *a, const void *b, void *tree)
{
	const tc_wide *const totals = ((const struct tree *)tree)->totals;

	return TC_ORDER(totals[*(const uint32_t *)b], totals[*(const uint32_t *)a]);
}

static int by_total_then_name(const void *a, const void *b, void *tree)
{
	const int order = by_total(a, b, tree);

	return order ? order : by_name(a, b, tree);
}

bool tree_threshold(const struct tree *tree, uint64_t limit, tc_wide *threshold)
{
	if (!limit || limit >= tree->count)
		return false;
	uint32_t *const ranked = tc_resize(NULL, tree->count, sizeof(*ranked));
	size_t count = 0;

	for (struct walk walk = { 0 }; tree_next(tree, &walk);)
		ranked[count++] = walk.node;
	if (count > limit) {
		qsort_r(ranked, count, sizeof(*ranked), by_total, (void *)tree);
		*threshold = tree->totals[ranked[limit - 1]];
	}
	tc_free(ranked);
	return count > limit;
}

/* A function that is really called "other" takes the cut weight as its own, so none is lost. */
static bool cut_children(struct tree *tree, uint32_t parent, const tc_wide *threshold, bool all)
{
	struct node *const nodes = tree->nodes;
	uint32_t *link = &nodes[parent].first_child, other = 0, spare = 0;
	tc_wide weight = 0;
	int64_t calls = 0;

	for (uint32_t child; (child = *link);) {
		if (all || (threshold && tree->totals[child] < *threshold)) {
			weight += tree->totals[child];
			calls += nodes[child].calls;
			*link = nodes[child].next_sibling;
			spare = child;
		} else {
			other = TC_IS(tree_name(tree, child), "other") ? child : other;
			link = &nodes[child].next_sibling;
		}
	}
	if (!weight)
		return false;
	if (!other) {
		other = *link = spare;
		nodes[other] = (struct node){ .name = tc_intern(tree->names, TC_STR("other")),
					      .parent = parent };
		tree->totals[other] = 0;
	}
	nodes[other].self += weight;
	nodes[other].calls += calls;
	tree->totals[other] += weight;
	return true;
}

bool tree_cut(struct tree *tree, const tc_wide *threshold, uint64_t levels)
{
	struct walk walk = { 0 };
	bool too_deep = false;

	do {
		const bool last_level = walk.level >= levels;

		too_deep |= cut_children(tree, walk.node, threshold, last_level) && last_level;
	} while (tree_next(tree, &walk));
	return too_deep;
}

void tree_sort(struct tree *tree, enum sibling_order order)
{
	uint32_t *const children = tc_resize(NULL, tree->count, sizeof(*children));
	struct walk walk = { 0 };

	do {
		uint32_t *link = &tree->nodes[walk.node].first_child;
		size_t count = 0;

		for (uint32_t child = *link; child; child = tree->nodes[child].next_sibling)
			children[count++] = child;
		qsort_r(children, count, sizeof(*children),
			order == BY_NAME ? by_name : by_total_then_name, tree);
		for (size_t i = 0; i < count; i++) {
			*link = children[i];
			link = &tree->nodes[children[i]].next_sibling;
		}
		*link = 0;
	} while (tree_next(tree, &walk));
	tc_free(children);
}
