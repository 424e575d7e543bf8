/*
 * Nests spans, for tc-hierarchy and tc-evidence; tc-hierarchy(1) has the rules. It takes spans in
 * any order, each with bytes of the tool's choice, and hands them back in order with their depths.
 */
#ifndef TC_NEST_H
#define TC_NEST_H

#include "selftime/lib/interval.h"
#include "store.h"

struct tc_nested {
	uint32_t thread; /* its number in `threads`, until the part ends */
	size_t depth;
	struct tc_interval time;
	struct tc_str payload; /* padded */
};

/* `memory`, `apart` and `threads` hold the options of those names. */
struct tc_nest_settings {
	int64_t memory;
	bool apart;
	const char *threads;

	/* Called thread by thread, for each span before its children. */
	void (*visit)(void *context, const struct tc_nested *span);
	void (*end_part)(void *context);
	void *context;
	/* May be NULL. Else it is to call tc_nest_visit, once a part's spans are sorted. */
	void (*walk)(void *walker);
	void *walker;
};

#define TC_NEST_MEMORY (INT64_C(512) << 20)
#define TC_NEST_OPTIONS(settings)                                                                  \
	{ "memory",	      'm',    TC_SIZE,                                                     \
	  &(settings).memory, "SIZE", "spill to TMPDIR beyond this (default 512M)" },              \
		{ "apart",	     0,	   TC_FLAG,                                                \
		  &(settings).apart, NULL, "nest each part of tc-dft-parse --apart by itself" },   \
	{                                                                                          \
		"threads", 0, TC_TEXT, &(settings).threads, "FILE", "list the threads in FILE"     \
	}

struct tc_nest {
	struct tc_tool *tool;
	struct tc_nest_settings settings;
	struct tc_threads threads;
	struct tc_store store;
	struct tc_buf part; /* with --apart, the current value of the field `part` */
	uint64_t crossings; /* of the part: spans that start within another and end after it */

	/* The rest is nest.c's own. */
	tc_field part_field, depth, start_order, end_order, stream;
	tc_field_set hinting; /* the fields that say more of nesting than the times do */
	uint64_t records;     /* of the current part */
	struct tc_intern sources;
	uint32_t source; /* of the latest span */
	struct tc_buf listing;
};

void tc_nest_init(struct tc_nest *nest, struct tc_tool *t, const struct tc_nest_settings *settings);
void tc_nest_start_part(struct tc_nest *nest, struct tc_str part);

/* Call this first for every record. If it starts a part, the previous part is visited. */
static inline void tc_nest_see(struct tc_nest *nest, const struct tc_record *record)
{
	const struct tc_str part = tc_get(record, nest->part_field);

	if (!tc_equal_padded(part, tc_content(&nest->part)))
		tc_nest_start_part(nest, part);
	nest->records++;
}

/* Append a span's payload to this, and then add the span. */
static inline struct tc_buf *tc_nest_payload(struct tc_nest *nest)
{
	return &nest->store.batch.text;
}

/* The numbers of a span's thread and file. They follow from the fields of `threads` and the kind.
 */
struct tc_origin {
	uint32_t thread, source;
};

struct tc_origin tc_origin_of(struct tc_nest *nest, const struct tc_record *record);
/* An async is a slice on its `track`, and lies no deeper than its `depth` says. */
void tc_nest_add(struct tc_nest *nest, const struct tc_record *record, struct tc_origin origin,
		 struct tc_interval time);
/* Visits the threads whose lanes have that hand, and ends the part. */
void tc_nest_visit(struct tc_nest *nest, uint32_t hand);
/* Visits the spans that are left, and saves the list of threads. */
void tc_nest_finish(struct tc_nest *nest);
void tc_nest_free(struct tc_nest *nest);

#endif
