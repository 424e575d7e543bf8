#include "spans.h"

#include <inttypes.h>

#define ADVICE "to filter or sort spans, do it after tc-selftime --stack"

struct open_call {
	int64_t id;
	struct tc_parent time;
	uint32_t node;
};

struct awaited_call {
	int64_t id;
	uint32_t children; /* a loose node */
};

static uint32_t add_call(struct tree *tree, uint32_t parent, uint32_t name, int64_t ns)
{
	const uint32_t node = tree_child(tree, parent, name);

	tree->nodes[node].self += (tc_wide)ns * WEIGHT_PER_NS;
	tree->nodes[node].calls++;
	return node;
}

bool add_opening_span(struct nesting *n, const struct span *span, struct tc_interval interval)
{
	uint32_t node = ROOT;

	while (n->open_count && (span->is_root || n->open[n->open_count - 1].id != span->parent_id))
		n->open_count--;
	if (!span->is_root) {
		if (!n->open_count)
			return tc_reject(n->tool,
					 "this span's parent (%" PRId64
					 ") is missing or out of order; " ADVICE,
					 span->parent_id);
		struct open_call *const parent = &n->open[n->open_count - 1];
		const int64_t self_before = parent->time.self_time;

		if (!tc_add_child(&parent->time, interval))
			return tc_reject(
				n->tool,
				"this span starts before its parent or an earlier sibling; " ADVICE);
		node = parent->node;
		n->tree->nodes[node].self -=
			(tc_wide)(self_before - parent->time.self_time) * WEIGHT_PER_NS;
	}
	node = add_call(n->tree, node, span->name, tc_length(interval));
	TC_GROW(n->open, n->open_capacity, n->open_count + 1);
	n->open[n->open_count++] = (struct open_call){ span->id, tc_childless(interval), node };
	return true;
}

static bool is_awaited_next(const struct nesting *n, int64_t id)
{
	return n->awaited_count && n->awaited[n->awaited_count - 1].id == id;
}

static bool expect_no_orphans(struct nesting *n)
{
	return !n->awaited_count ||
	       tc_reject(n->tool,
			 "the parent (%" PRId64
			 ") of spans up to here is missing or out of order; " ADVICE,
			 n->awaited[n->awaited_count - 1].id);
}

/* Until a parent comes, its children's paths are merged under a loose node that stands for it. */
bool add_closing_span(struct nesting *n, const struct span *span, int64_t self_time)
{
	const uint32_t children =
		is_awaited_next(n, span->id) ? n->awaited[--n->awaited_count].children : 0;

	if (span->is_root && !expect_no_orphans(n))
		return false;
	if (!span->is_root && !is_awaited_next(n, span->parent_id)) {
		TC_GROW(n->awaited, n->awaited_capacity, n->awaited_count + 1);
		n->awaited[n->awaited_count++] =
			(struct awaited_call){ span->parent_id, tree_loose_node(n->tree) };
	}
	const uint32_t parent = span->is_root ? ROOT : n->awaited[n->awaited_count - 1].children;
	const uint32_t node = add_call(n->tree, parent, span->name, self_time);

	if (children)
		tree_merge(n->tree, children, node);
	return true;
}

bool finish_nesting(struct nesting *n)
{
	const bool complete = expect_no_orphans(n);

	tc_free(n->open);
	tc_free(n->awaited);
	return complete;
}
