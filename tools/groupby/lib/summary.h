/*
 * A summary as tc-groupby(1) describes it: keyed sums, and what percentiles, rates and distinct
 * values need besides. It is the same whichever way the input was split or ordered.
 */
#ifndef TC_SUMMARY_H
#define TC_SUMMARY_H

#include "busy.h"
#include "histogram.h"
#include "key.h"
#include "plan.h"
#include "sums.h"

struct tc_distinct_value {
	uint32_t group, position; /* of the field in --distinct */
	uint32_t value;		  /* its number in distinct_texts */
};

/* The least and greatest of some times. While there are none, `first` is after `last`. */
struct tc_extent {
	int64_t first, last;
};

static inline void tc_extend(struct tc_extent *extent, int64_t first, int64_t last)
{
	extent->first = TC_MIN(extent->first, first);
	extent->last = TC_MAX(extent->last, last);
}

struct tc_summary {
	struct tc_tool *tool;
	struct tc_plan plan;
	size_t memory;		 /* the budget of `busy`, in bytes */
	struct tc_extent job;	 /* from the first start to the last end */
	struct tc_extent extent; /* of the times in buckets, for --max-buckets */

	struct tc_sums sums;
	struct tc_histogram histogram;
	struct tc_busy busy;
	struct tc_intern distinct_texts, distinct_values;
	struct tc_intern measures; /* what samples weigh, as "events of cycles" */
	uint32_t *measure_of;	   /* by group: its number plus 1, or 0 */
	size_t measure_capacity;
	uint32_t *next_buckets; /* by group: that of the next bucket plus 1, or 0 if unknown */
	size_t next_capacity;
	struct tc_buf scratch;
};

/* `settings` must outlive it. False after misuse; either way, end with tc_summary_free. */
bool tc_summary_init(struct tc_summary *s, struct tc_tool *t, const struct tc_settings *settings,
		     size_t memory);
/* Forgets the groups without freeing them, for a caller that has kept a copy of `s`. */
void tc_summary_restart(struct tc_summary *s);

/* Rejects the current line if the group has samples of another measure. */
void tc_summary_set_measure(struct tc_summary *s, uint32_t group, struct tc_str measure);
/* Empty if the group has no samples. */
struct tc_str tc_summary_measure(const struct tc_summary *s, uint32_t group);
void tc_summary_add_distinct(struct tc_summary *s, uint32_t group, uint32_t position,
			     struct tc_str value);
struct tc_distinct_value tc_summary_distinct(const struct tc_summary *s, uint32_t number);

void tc_summary_free(struct tc_summary *s);

#endif
