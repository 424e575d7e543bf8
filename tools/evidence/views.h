/* Some of tc-groupby's summaries, fed with words instead of text. One look-up serves them all. */
#ifndef VIEWS_H
#define VIEWS_H

#include "groupby/lib/item.h"
#include "parsers/lib/results.h"
#include "topic.h"

#define MAX_VIEWS TC_SUMMARIES
#define MAX_FACETS 16

struct view {
	struct tc_summary summary;
	uint8_t facets[MAX_FACETS]; /* for each key, its index in the facets of `views` */

	/* With a key of time, a series is the groups that differ only in their bucket. */
	int64_t bucket; /* the start of the latest item's bucket */
	struct tc_intern series;
	struct bucket_shortcut *bucket_shortcuts;
};

/* Starts as { 0 }, but for `next_field`. */
struct views {
	struct view all[MAX_VIEWS];
	size_t count;
	tc_field facets[MAX_FACETS]; /* every field that some view has as a key, except time */
	size_t facet_count;
	size_t depth_facet, source_facet; /* the indexes, from 1, of depth and source; or 0 */
	size_t next_field;		  /* the topic's first free field number, for add_field */
	struct tc_needs needs;
	struct shortcut *shortcuts;
	struct tc_buf key;
};

void views_add_view(struct views *views, struct pass *p, const struct tc_settings *settings);
/* Adds the item, whose numbers are in `values`, to each view whose bit is set in `chosen`. */
void views_add(struct views *views, struct pass *p, const struct item *item,
	       const struct tc_item *values, uint32_t chosen);
void views_free(struct views *views);

#endif
