#include "reshape.h"

/* A node on the way from the root to the one being visited. */
struct frame {
	uint32_t node;
	uint32_t copy; /* where its weight goes in the new tree; TC_NONE until that is needed */
	bool on_site, focused;
};

static bool is_among(const bool *chosen, uint32_t name)
{
	return chosen && chosen[name];
}

/* Copies the node at path[level]. Ancestors that were not selected come without their weight. */
static void copy_path(struct tree *to, const struct tree *from, struct frame *path, uint32_t level,
		      const bool *hidden)
{
	const struct node *const node = &from->nodes[path[level].node];
	uint32_t copied = level;

	while (path[copied].copy == TC_NONE)
		copied--;
	uint32_t copy = path[copied].copy;

	while (++copied <= level) {
		const uint32_t name = from->nodes[path[copied].node].name;

		copy = path[copied].copy =
			is_among(hidden, name) ? copy : tree_child(to, copy, name);
	}
	if (copy == ROOT && node->self)
		copy = tree_child(to, ROOT, tc_intern(to->names, TC_STR("(hidden)")));
	to->nodes[copy].self += node->self;
	to->nodes[copy].calls += is_among(hidden, node->name) ? 0 : node->calls;
}

void tree_select(struct tree *tree, const struct selection *selection)
{
	const struct tc_list *const site = selection->call_site;
	struct frame *path = tc_zeroed(1, sizeof(*path));
	size_t capacity = 1;
	struct tree selected;

	tree_init(&selected, tree->names);
	path[0] = (struct frame){ ROOT, ROOT, true, !selection->focused };
	for (struct walk walk = { 0 }; tree_next(tree, &walk);) {
		TC_GROW(path, capacity, walk.level + (size_t)1);
		struct frame *const frame = &path[walk.level];

		*frame = (struct frame){ walk.node, TC_NONE, frame[-1].on_site, frame[-1].focused };
		frame->focused |= is_among(selection->focused, tree->nodes[walk.node].name);
		if (walk.level <= site->count)
			frame->on_site &= tc_equal(tree_name(tree, walk.node),
						   tc_str_of(site->items[walk.level - 1]));
		if (frame->on_site && frame->focused && walk.level >= site->count)
			copy_path(&selected, tree, path, walk.level, selection->hidden);
	}
	tc_free(path);
	tree_free(tree);
	*tree = selected;
}

void tree_invert(struct tree *tree, uint64_t levels)
{
	struct tree inverted;

	tree_init(&inverted, tree->names);
	for (struct walk walk = { 0 }; tree_next(tree, &walk);) {
		const struct node *const leaf = &tree->nodes[walk.node];
		uint32_t copy = ROOT, node = leaf->self || leaf->calls ? walk.node : ROOT;

		for (uint64_t level = 0; node != ROOT && level <= levels; level++) {
			copy = tree_child(&inverted, copy, tree->nodes[node].name);
			inverted.nodes[copy].calls += leaf->calls;
			node = tree->nodes[node].parent;
		}
		inverted.nodes[copy].self += leaf->self;
	}
	tree_free(tree);
	*tree = inverted;
}
