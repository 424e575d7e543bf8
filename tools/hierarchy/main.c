/* tc-hierarchy: finds each span's parent. Any order; holds all spans, on disk beyond --memory. */
#include "hierarchy/lib/nest.h"
#include "memory/lib/ceiling.h"
#include "pack.h"

#define MIB ((size_t)1 << 20)

struct hierarchy {
	struct tc_tool tool;
	struct tc_nest nest;
	struct packer packer;

	struct tc_printed *ids; /* of the open spans, by depth */
	size_t capacity;
	uint64_t last_id;
	struct tc_printed round_id; /* the latest id whose last digit is 0 */
};

/* Nine ids in ten differ from the one before only in the last digit. */
static void take_id(struct hierarchy *h, struct tc_printed *id)
{
	const uint64_t digit = ++h->last_id % 10;

	if (!digit)
		tc_set_printed(&h->round_id, tc_print_uint(h->round_id.text, h->last_id));
	*id = h->round_id;
	id->text[id->size - 1] = (char)('0' + digit);
}

static void write_span(void *context, const struct tc_nested *span)
{
	struct hierarchy *const h = context;
	struct tc_buf *const out = tc_begin(&h->tool);
	const size_t depth = span->depth;

	TC_GROW(h->ids, h->capacity, depth + 1);
	take_id(h, &h->ids[depth]);
	unpack_record(&h->packer, out, span->payload);
	char *to = tc_room(out, 4 * TC_NUMBER_SIZE);

	to = tc_print_again(TC_PRINT(to, ",\"event_id\":"), &h->ids[depth]);
	if (depth)
		to = tc_print_again(TC_PRINT(to, ",\"parent_id\":"), &h->ids[depth - 1]);
	to = tc_print_again(TC_PRINT(to, ",\"root_id\":"), &h->ids[0]);
	to = TC_PRINT(to, ",\"depth\":");
	*to = (char)('0' + depth);
	tc_commit(out, depth < 10 ? to + 1 : tc_print_uint(to, depth));
	tc_end(&h->tool);
}

/* The packer's models are kept if they are few, since the next part's records are likely alike. */
static void end_part(void *context)
{
	struct hierarchy *const h = context;

	if (packer_memory(&h->packer) > 2 * MIB)
		packer_free(&h->packer);
}

static void run(struct hierarchy *h)
{
	struct tc_tool *const t = &h->tool;
	const tc_field_set replaced = TC_BIT(tc_want(t, "depth")) | TC_BIT(tc_want(t, "event_id")) |
				      TC_BIT(tc_want(t, "parent_id")) |
				      TC_BIT(tc_want(t, "root_id"));
	struct tc_record record;
	struct tc_interval time;
	bool any_plain = false;

	while (tc_next(t, &record)) {
		tc_nest_see(&h->nest, &record);
		if (tc_kind_of(&record) != TC_SPAN) {
			any_plain |= !tc_has(&record, TC_KIND);
			tc_emit(t, &record);
		} else if (tc_need_interval(t, &record, &time.start, &time.end)) {
			pack_record(&h->packer, tc_nest_payload(&h->nest), &record, replaced);
			h->nest.store.tool_memory = packer_memory(&h->packer);
			tc_nest_add(&h->nest, &record, tc_origin_of(&h->nest, &record), time);
		}
	}
	tc_nest_finish(&h->nest);
	if (any_plain && !h->last_id)
		tc_warn(t, "found no spans: a span has both ts and dur");
}

int main(int argc, char **argv)
{
	struct hierarchy h = { .round_id = { "0", 1 } };
	struct tc_nest_settings settings = {
		.memory = TC_NEST_MEMORY, .visit = write_span, .end_part = end_part, .context = &h
	};
	const struct tc_option options[] = { TC_NEST_OPTIONS(settings), { 0 } };
	const struct tc_spec spec = {
		.name = "tc-hierarchy",
		.about =
			"Nests each thread's spans, adding event_id, parent_id, root_id and depth.\n"
			"Other records pass at once; spans wait for the end of the input.",
		.example =
			"tc-dft-parse x.pfw | tc-hierarchy | tc-selftime | tc-groupby --keys cat,depth",
		.options = options,
	};

	if (!tc_open(&h.tool, &spec, argc, argv) || !tc_heed_ceiling(&h.tool))
		return tc_close(&h.tool);
	tc_nest_init(&h.nest, &h.tool, &settings);
	h.packer.limit = TC_MIN((size_t)settings.memory / 8, 1024 * MIB);
	run(&h);
	/* Closes before freeing, so that the next stage need not wait for that. */
	const int status = tc_close(&h.tool);

	tc_nest_free(&h.nest);
	packer_free(&h.packer);
	tc_free(h.ids);
	return status;
}
