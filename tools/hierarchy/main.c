/* tc-hierarchy: finds each span's parent. Any order; holds all spans, on disk beyond --memory. */
#include "merge.h"

#include <inttypes.h>
#include <stdlib.h>

struct open_span {
	struct span span;
	struct tc_printed id;
};

struct nesting {
	struct open_span *open; /* outermost first */
	size_t depth, capacity;
	uint64_t last_id, crossings;
	struct tc_printed round_id; /* the last that ended in 0 */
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

static void write_nested(struct tc_tool *t, struct store *store)
{
	struct nesting n = { .round_id = { "0", 1 } };
	struct merge merge;
	struct tc_str members;

	merge_init(&merge, store);
	for (const struct span *span; (span = merge_next(&merge, &members));) {
		close_until_parent(&n, span, &store->threads->all[span->thread]);
		TC_GROW(n.open, n.capacity, n.depth + 1);
		struct open_span *const opened = &n.open[n.depth++];

		opened->span = *span;
		take_id(&n, &opened->id);
		write_innermost(t, &n, &store->packer, members);
	}
	if (n.crossings)
		tc_warn(t,
			"%" PRIu64 " of %" PRIu64
			" spans cross the end of another on their thread; each went where its midpoint lies",
			n.crossings, n.last_id);
	merge_free(&merge);
	free(n.open);
}

/* A hint that is no count is ignored. */
static int32_t count_or(struct tc_str value, int32_t fallback)
{
	int64_t count;

	return value.size && tc_to_int(value, &count) && count >= 0 ?
		       (int32_t)TC_MIN(count, INT32_MAX) :
		       fallback;
}

static void read_spans(struct tc_tool *t, struct store *store)
{
	const tc_field depth = tc_want(t, "depth");
	const tc_field start_order = tc_want(t, "start_order"), end_order = tc_want(t, "end_order");
	const uint64_t hinting = TC_BIT(depth) | TC_BIT(start_order) | TC_BIT(end_order);
	const uint64_t replaced = TC_BIT(depth) | TC_BIT(tc_want(t, "event_id")) |
				  TC_BIT(tc_want(t, "parent_id")) | TC_BIT(tc_want(t, "root_id"));
	struct tc_record record;
	bool any_plain = false;
	int64_t start, end;

	while (tc_next(t, &record)) {
		if (tc_kind_of(&record) != TC_SPAN) {
			any_plain |= !tc_has(&record, TC_KIND);
			tc_emit(t, &record);
		} else if (tc_need_interval(t, &record, &start, &end)) {
			struct hints hints = { .depth = NO_DEPTH };

			if (record.layout->fields & hinting)
				hints = (struct hints){
					count_or(tc_get(&record, depth), NO_DEPTH),
					(uint32_t)count_or(tc_get(&record, start_order), 0),
					(uint32_t)count_or(tc_get(&record, end_order), 0)
				};
			store_add(store, &record, replaced, start, end, hints);
		}
	}
	if (any_plain && !store->threads->keys.count)
		tc_warn(t, "found no spans: a span has both ts and dur");
}

int main(int argc, char **argv)
{
	int64_t memory = INT64_C(512) << 20;
	const struct tc_option options[] = {
		{ "memory", 'm', TC_SIZE, &memory, "SIZE",
		  "spill to TMPDIR beyond this (default 512M)" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-hierarchy",
		.about =
			"Nests each thread's spans, adding event_id, parent_id, root_id and depth.\n"
			"Other records pass at once; spans wait for the end of the input.",
		.example =
			"tc-dft-parse x.pfw | tc-hierarchy | tc-selftime | tc-groupby --keys cat,depth",
		.options = options,
	};
	struct tc_tool t;
	struct threads threads = { 0 };
	struct store store;

	if (!tc_open(&t, &spec, argc, argv))
		return tc_close(&t);
	threads_init(&threads, &t);
	store_init(&store, &t, &threads, (size_t)memory);
	read_spans(&t, &store);
	if (tc_ok(&t) && store_finish(&store))
		write_nested(&t, &store);
	const int status = tc_close(&t); /* first, so the next stage need not wait for the rest */

	store_free(&store);
	threads_free(&threads);
	return status;
}
