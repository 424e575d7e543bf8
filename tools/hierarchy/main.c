/* tc-hierarchy: finds each span's parent. Any order; holds all spans, on disk beyond --memory. */
#include "listing.h"
#include "nesting.h"

#include <inttypes.h>
#include <stdlib.h>

struct hierarchy {
	struct tc_tool tool;
	int64_t memory;
	bool apart;
	const char *listing_path;

	struct threads threads;
	struct store store;
	struct nesting nesting;
	struct tc_buf part; /* the value of that field, with --apart */
	uint64_t records;   /* of the current part */
	struct tc_buf listing;
};

/* A hint that is no count is ignored. */
static int32_t count_or(struct tc_str value, int32_t fallback)
{
	int64_t count;

	return value.size && tc_to_int(value, &count) && count >= 0 ?
		       (int32_t)TC_MIN(count, INT32_MAX) :
		       fallback;
}

static void write_part(struct hierarchy *h)
{
	const uint64_t earlier = h->nesting.last_id;
	const bool has_part = h->part.size;

	if (!h->records || !tc_ok(&h->tool) || !store_finish(&h->store))
		return;
	write_nested(&h->nesting, &h->store);
	if (h->nesting.crossings)
		tc_warn(&h->tool,
			"%s%.*s%s%" PRIu64 " of %" PRIu64
			" spans cross the end of another on their thread; each went where its midpoint lies",
			has_part ? "part " : "", TC_SHOW(tc_content(&h->part)),
			has_part ? ": " : "", h->nesting.crossings, h->nesting.last_id - earlier);
	if (h->listing_path)
		list_part(&h->listing, tc_content(&h->part), h->records, &h->threads);
}

static void start_part(struct hierarchy *h, struct tc_str part)
{
	write_part(h);
	store_clear(&h->store);
	threads_free(&h->threads);
	h->records = h->part.size = 0;
	tc_put(&h->part, part);
}

static void run(struct hierarchy *h)
{
	struct tc_tool *const t = &h->tool;
	const tc_field depth = tc_want(t, "depth"), part = h->apart ? tc_want(t, "part") : 0;
	const tc_field start_order = tc_want(t, "start_order"), end_order = tc_want(t, "end_order");
	const uint64_t hinting = TC_BIT(depth) | TC_BIT(start_order) | TC_BIT(end_order);
	const uint64_t replaced = TC_BIT(depth) | TC_BIT(tc_want(t, "event_id")) |
				  TC_BIT(tc_want(t, "parent_id")) | TC_BIT(tc_want(t, "root_id"));
	struct tc_record record;
	bool any_plain = false;
	int64_t start, end;

	for (; tc_next(t, &record); h->records++) {
		if (part && !tc_equal_padded(tc_get(&record, part), tc_content(&h->part)))
			start_part(h, tc_get(&record, part));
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
			store_add(&h->store, &record, replaced, start, end, hints);
		}
	}
	write_part(h);
	if (any_plain && !h->nesting.last_id)
		tc_warn(t, "found no spans: a span has both ts and dur");
	if (h->listing_path && tc_ok(t))
		save_listing(t, h->listing_path, tc_content(&h->listing));
}

int main(int argc, char **argv)
{
	struct hierarchy h = { .memory = INT64_C(512) << 20 };
	const struct tc_option options[] = {
		{ "memory", 'm', TC_SIZE, &h.memory, "SIZE",
		  "spill to TMPDIR beyond this (default 512M)" },
		{ "apart", 0, TC_FLAG, &h.apart, NULL,
		  "nest each part of tc-dft-parse --apart by itself" },
		{ "threads", 0, TC_TEXT, &h.listing_path, "FILE", "list the threads in FILE" },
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

	if (!tc_open(&h.tool, &spec, argc, argv))
		return tc_close(&h.tool);
	threads_init(&h.threads, &h.tool);
	store_init(&h.store, &h.tool, &h.threads, (size_t)h.memory);
	run(&h);
	const int status =
		tc_close(&h.tool); /* first, so the next stage need not wait for the rest */

	store_free(&h.store);
	threads_free(&h.threads);
	free(h.nesting.open);
	tc_buf_free(&h.part);
	tc_buf_free(&h.listing);
	return status;
}
