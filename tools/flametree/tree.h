/* A tree of call paths. Nodes are numbers, and so are names; nothing here recurses. */
#ifndef TREE_H
#define TREE_H

#include "intern.h"
#include "number.h"

/* Weights count billionths of the unit, so fractional counts add up exactly. */
#define WEIGHT_SCALE 9
#define WEIGHT_ONE 1000000000

/* The invisible root. No node links to it as a child or sibling, so 0 also ends those lists. */
#define ROOT 0

struct node {
	tc_wide self;
	int64_t calls;
	uint32_t name, parent, first_child, next_sibling;
	uint32_t next_in_bucket;
};

struct tree {
	struct tc_intern *names; /* borrowed */
	struct node *nodes;
	tc_wide *totals; /* by node, from tree_add_up on */
	uint32_t count, capacity;
	uint32_t first_free; /* nodes that a merge has used up, linked as siblings */
	uint32_t *buckets;   /* finds a node by parent and name */
	size_t bucket_count;
};

void tree_init(struct tree *tree, struct tc_intern *names);
void tree_free(struct tree *tree);

/* The child of that name, added if need be. Adding may move `nodes`. */
uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t name);
/* A node outside the tree, to collect children whose path is not known yet. */
uint32_t tree_loose_node(struct tree *tree);
/* Adds a loose node and all below it to `into`, path by path, and uses it up. */
void tree_merge(struct tree *tree, uint32_t loose, uint32_t into);

/* Ends the growing: only the functions below may follow. */
void tree_add_up(struct tree *tree);
/* The least total that is among the `limit` largest. False if all nodes are. */
bool tree_threshold(const struct tree *tree, uint64_t limit, tc_wide *threshold);
/*
 * Replaces the nodes that are lighter than `*threshold` (if given) or deeper than `levels` by one
 * "other" under each parent. Tells whether any weight was too deep.
 */
bool tree_cut(struct tree *tree, const tc_wide *threshold, uint64_t levels);

enum sibling_order { BY_NAME, HEAVIEST_FIRST };

void tree_sort(struct tree *tree, enum sibling_order order);

static inline struct tc_str tree_name(const struct tree *tree, uint32_t node)
{
	return tc_interned(tree->names, tree->nodes[node].name);
}

/* Starts as { 0 }, at the root. */
struct walk {
	uint32_t node;
	uint32_t level; /* the length of its path */
	bool leaving;
};

/* Meets each node but the root twice: before its children, and when leaving it after them. */
static inline bool tree_step(const struct tree *tree, struct walk *walk)
{
	const struct node *const node = &tree->nodes[walk->node];

	if (!walk->leaving && node->first_child)
		*walk = (struct walk){ node->first_child, walk->level + 1, false };
	else if (!walk->leaving)
		walk->leaving = true;
	else if (node->next_sibling)
		*walk = (struct walk){ node->next_sibling, walk->level, false };
	else
		*walk = (struct walk){ node->parent, walk->level - 1, true };
	return walk->node != ROOT;
}

/* Meets each node but the root once, parents first. */
static inline bool tree_next(const struct tree *tree, struct walk *walk)
{
	while (tree_step(tree, walk))
		if (!walk->leaving)
			return true;
	return false;
}

#endif
