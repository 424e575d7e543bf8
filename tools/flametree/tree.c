/* Growing the tree. cut.c works on the finished one. */
#include "tree.h"

#define FIRST_CAPACITY 256

static uint32_t *bucket_of(const struct tree *tree, uint32_t parent, uint32_t name)
{
	const uint64_t hash = ((uint64_t)parent << 32 | name) * 0x9e3779b97f4a7c15;

	return &tree->buckets[((hash ^ hash >> 32) * 0xc4ceb9fe1a85ec53 >> 32) &
			      (tree->bucket_count - 1)];
}

static void add_to_index(struct tree *tree, uint32_t node)
{
	uint32_t *const bucket = bucket_of(tree, tree->nodes[node].parent, tree->nodes[node].name);

	tree->nodes[node].next_in_bucket = *bucket;
	*bucket = node;
}

static void remove_from_index(struct tree *tree, uint32_t node)
{
	uint32_t *link = bucket_of(tree, tree->nodes[node].parent, tree->nodes[node].name);

	while (*link != node)
		link = &tree->nodes[*link].next_in_bucket;
	*link = tree->nodes[node].next_in_bucket;
}

/* The new nodes stay untouched, so that they take no memory until they are used. */
static void grow(struct tree *tree)
{
	if (tree->capacity > UINT32_MAX / 2)
		tc_out_of_memory();
	tree->capacity = TC_MAX(2 * tree->capacity, FIRST_CAPACITY);
	tree->nodes = tc_resize(tree->nodes, tree->capacity, sizeof(*tree->nodes));
	tc_free(tree->buckets);
	tree->bucket_count = tree->capacity;
	tree->buckets = tc_zeroed(tree->bucket_count, sizeof(*tree->buckets));
	for (uint32_t node = 0; node < tree->count; node++)
		if (tree->nodes[node].name != TC_NONE)
			add_to_index(tree, node);
}

uint32_t tree_loose_node(struct tree *tree)
{
	uint32_t node = tree->first_free;

	if (node) {
		tree->first_free = tree->nodes[node].next_sibling;
	} else {
		if (tree->count == tree->capacity)
			grow(tree);
		node = tree->count++;
	}
	tree->nodes[node] = (struct node){ .name = TC_NONE };
	return node;
}

void tree_init(struct tree *tree, struct tc_intern *names)
{
	*tree = (struct tree){ .names = names };
	tree_loose_node(tree);
}

void tree_free(struct tree *tree)
{
	tc_free(tree->nodes);
	tc_free(tree->totals);
	tc_free(tree->buckets);
	*tree = (struct tree){ 0 };
}

static uint32_t find_child(const struct tree *tree, uint32_t parent, uint32_t name)
{
	uint32_t node = *bucket_of(tree, parent, name);

	while (node && (tree->nodes[node].parent != parent || tree->nodes[node].name != name))
		node = tree->nodes[node].next_in_bucket;
	return node;
}

static void attach(struct tree *tree, uint32_t node, uint32_t parent)
{
	tree->nodes[node].parent = parent;
	tree->nodes[node].next_sibling = tree->nodes[parent].first_child;
	tree->nodes[parent].first_child = node;
	add_to_index(tree, node);
}

uint32_t tree_child(struct tree *tree, uint32_t parent, uint32_t name)
{
	uint32_t node = find_child(tree, parent, name);

	if (!node) {
		node = tree_loose_node(tree);
		tree->nodes[node].name = name;
		attach(tree, node, parent);
	}
	return node;
}

/* Goes down both trees in step. A child without a twin moves over whole, with all below it. */
void tree_merge(struct tree *tree, uint32_t loose, uint32_t into)
{
	struct node *const nodes = tree->nodes;

	for (uint32_t from = loose; from != ROOT;) {
		const uint32_t child = nodes[from].first_child, parent = nodes[from].parent;

		if (child) {
			const uint32_t twin = find_child(tree, into, nodes[child].name);

			nodes[from].first_child = nodes[child].next_sibling;
			remove_from_index(tree, child);
			if (twin) {
				from = child;
				into = twin;
			} else {
				attach(tree, child, into);
			}
			continue;
		}
		nodes[into].self += nodes[from].self;
		nodes[into].calls += nodes[from].calls;
		nodes[from] = (struct node){ .name = TC_NONE, .next_sibling = tree->first_free };
		tree->first_free = from;
		from = parent;
		into = nodes[into].parent;
	}
}
