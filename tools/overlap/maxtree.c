#include "maxtree.h"

int64_t *maxtree_init(struct maxtree *tree, size_t count)
{
	for (tree->leaves = 1; tree->leaves < count;)
		tree->leaves *= 2;
	tree->nodes = tc_resize(NULL, 2 * tree->leaves, sizeof(*tree->nodes));
	for (size_t i = count; i < tree->leaves; i++)
		tree->nodes[tree->leaves + i] = INT64_MIN;
	return tree->nodes + tree->leaves;
}

void maxtree_build(struct maxtree *tree)
{
	for (size_t n = tree->leaves - 1; n; n--)
		tree->nodes[n] = TC_MAX(tree->nodes[2 * n], tree->nodes[2 * n + 1]);
}

void maxtree_free(struct maxtree *tree)
{
	tc_free(tree->nodes);
}

int64_t maxtree_max(const struct maxtree *tree, size_t from, size_t until)
{
	int64_t max = INT64_MIN;

	for (from += tree->leaves, until += tree->leaves; from < until;
	     from = (from + 1) / 2, until /= 2) {
		if (from % 2)
			max = TC_MAX(max, tree->nodes[from]);
		if (until % 2)
			max = TC_MAX(max, tree->nodes[until - 1]);
	}
	return max;
}

/* Both searches step to ever larger subtrees on their side, then descend into the first hit. */
size_t maxtree_next(const struct maxtree *tree, size_t from, int64_t least)
{
	size_t n = tree->leaves + from;

	while (tree->nodes[n] < least)
		n = n % 2 ? (n + 1) / 2 : n + 1;
	while (n < tree->leaves)
		n = tree->nodes[2 * n] >= least ? 2 * n : 2 * n + 1;
	return n - tree->leaves;
}

size_t maxtree_previous(const struct maxtree *tree, size_t from, int64_t least)
{
	size_t n = tree->leaves + from;

	while (tree->nodes[n] < least)
		n = n % 2 ? n - 1 : (n - 1) / 2;
	while (n < tree->leaves)
		n = tree->nodes[2 * n + 1] >= least ? 2 * n + 1 : 2 * n;
	return n - tree->leaves;
}
