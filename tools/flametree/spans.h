/* Finds the call paths of nested spans as they stream by. Holds one entry for each open call. */
#ifndef SPANS_H
#define SPANS_H

#include "selftime/lib/interval.h"
#include "tc.h"
#include "tree.h"

#define WEIGHT_PER_NS (WEIGHT_ONE / 1000)

struct span {
	uint32_t name;
	int64_t id, parent_id;
	bool is_root;
};

/* Starts as { 0 }, but for the first two. */
struct nesting {
	struct tc_tool *tool;
	struct tree *tree;
	struct open_call *open; /* parents that came first; outermost first */
	size_t open_count, open_capacity;
	struct awaited_call *awaited; /* parents that are still to come; outermost first */
	size_t awaited_count, awaited_capacity;
};

/* In tc-hierarchy's order: a span before its children. */
bool add_opening_span(struct nesting *nesting, const struct span *span,
		      struct tc_interval interval);
/* In tc-selftime's order: a span after its children. */
bool add_closing_span(struct nesting *nesting, const struct span *span, int64_t self_time);
/* Fails if a parent never came. Frees the nesting either way. */
bool finish_nesting(struct nesting *nesting);

#endif
