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
	uint32_t own_facets;	    /* a bit for each of those */
	TC_MAP(uint32_t) targets;   /* by their words: the series, if it has any; else the group */

	/*
	 * Times and files have too many values to be facets. With either as a key, a series is the
	 * groups that differ only in those.
	 */
	bool by_file;
	int64_t bucket;				  /* the start of the latest item's bucket */
	struct series_shortcut *series_shortcuts; /* NULL if it has neither key */
};

/* Starts as { 0 }, but for `next_field`. */
struct views {
	struct view all[MAX_VIEWS];
	size_t count;
	size_t facets[MAX_FACETS]; /* the topic's fields for the views' keys, except time and file
				    */
	size_t facet_count;
	/* The topic's fields that these are, or 0 unless some view has them as keys. */
	size_t file, depth, source, parent_cat;
	size_t next_field;	     /* the topic's first free field number, for add_field */
	uint32_t taking_lots;	     /* a bit for each view that has no series */
	uint32_t taking_particulars; /* and for each that needs more of a span than a lot keeps */
	struct tc_needs needs;
	struct shortcut *shortcuts;
	struct tc_buf key;
};

void views_add_view(struct views *views, struct pass *p, const struct tc_settings *settings);
/* Adds the item, whose numbers are in `values`, to each view whose bit is set in `chosen`. */
void views_add(struct views *views, struct pass *p, const struct item *item,
	       const struct tc_item *values, uint32_t chosen);
/* After the last item: completes the summaries. */
void views_settle(struct views *views);
void views_free(struct views *views);

#endif
