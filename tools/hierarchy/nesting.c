#include "nesting.h"

#include "merge.h"

struct open_span {
	struct span span;
	struct tc_printed id;
};

/* The midpoint decides, so a child that clock rounding lets overhang still has its parent. */
static bool is_parent(const struct span *open, const struct span *span, const struct thread *thread)
{
	const tc_wide past_midpoint = 2 * (tc_wide)open->end - span->start - span->end;

	if (past_midpoint)
		return past_midpoint > 0;
	return span->end > span->start ? is_outer(open, span, thread) :
					 open->hints.end_order > span->hints.start_order;
}

static void close_until_parent(struct nesting *n, const struct span *span,
			       const struct thread *thread)
{
	bool crosses = false;

	if (n->depth && n->open[0].span.thread != span->thread)
		n->depth = 0;
	for (; n->depth; n->depth--) {
		const struct span *const open = &n->open[n->depth - 1].span;

		crosses |= (span->start < open->end) & (open->end < span->end);
		if (is_parent(open, span, thread))
			break;
	}
	n->crossings += crosses;
}

/* Nine ids in ten differ from the one before only in the last digit. */
static void take_id(struct nesting *n, struct tc_printed *id)
{
	const uint64_t digit = ++n->last_id % 10;

	if (!digit)
		tc_set_printed(&n->round_id, tc_print_uint(n->round_id.text, n->last_id));
	*id = n->round_id;
	id->text[id->size - 1] = (char)('0' + digit);
}

static void write_innermost(struct tc_tool *t, const struct nesting *n, const struct packer *packer,
			    struct tc_str members)
{
	const size_t depth = n->depth - 1;
	struct tc_buf *const out = tc_begin(t);

	unpack(packer, out, members);
	char *to = tc_room(out, 4 * TC_NUMBER_SIZE);

	to = tc_print_again(TC_PRINT(to, ",\"event_id\":"), &n->open[depth].id);
	if (depth)
		to = tc_print_again(TC_PRINT(to, ",\"parent_id\":"), &n->open[depth - 1].id);
	to = tc_print_again(TC_PRINT(to, ",\"root_id\":"), &n->open[0].id);
	to = TC_PRINT(to, ",\"depth\":");
	*to = (char)('0' + depth);
	tc_commit(out, depth < 10 ? to + 1 : tc_print_uint(to, depth));
	tc_end(t);
}

void write_nested(struct nesting *n, struct store *store)
{
	struct merge merge;
	struct tc_str members;

	n->depth = n->crossings = 0;
	if (!n->round_id.size)
		n->round_id = (struct tc_printed){ "0", 1 };
	merge_init(&merge, store);
	for (const struct span *span; (span = merge_next(&merge, &members));) {
		close_until_parent(n, span, &store->threads->all[span->thread]);
		TC_GROW(n->open, n->capacity, n->depth + 1);
		struct open_span *const opened = &n->open[n->depth++];

		opened->span = *span;
		take_id(n, &opened->id);
		write_innermost(store->tool, n, &store->packer, members);
	}
	merge_free(&merge);
}
