/* All that is known of the groups. It is the same whichever way the input was split or ordered. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include "busy.h"
#include "histogram.h"
#include "key.h"
#include "plan.h"

struct group {
	int64_t count;
	uint32_t kinds; /* a bit for each tc_kind that brought a dur */
	bool untimed;	/* some dur had no interval, so the busy time is unknown */
};

/*
 * A column's values, by group. Most go in a tally, and the rest in the moments. Each array grows
 * only as far as the last group that needs it.
 */
struct column_state {
	struct tally *tallies;
	struct moments *moments;
	size_t tally_capacity, moments_capacity;
};

struct distinct_value {
	uint32_t group, position; /* of the field in --distinct */
	uint32_t value;		  /* its number in distinct_texts */
};

/* The least and greatest of some times. While there are none, `first` is after `last`. */
struct extent {
	int64_t first, last;
};

static inline void extend(struct extent *extent, int64_t first, int64_t last)
{
	extent->first = TC_MIN(extent->first, first);
	extent->last = TC_MAX(extent->last, last);
}

struct summary {
	struct tc_tool *tool;
	struct plan plan;
	struct extent job;    /* from the first start to the last end */
	struct extent extent; /* of the times in buckets, for --max-buckets */

	struct tc_intern keys;
	struct group *groups; /* by the key's number */
	size_t group_capacity;
	struct column_state columns[TC_MAX_FIELDS];
	struct histogram histogram;
	struct busy busy;
	struct tc_intern distinct_texts, distinct_values;
	struct tc_buf scratch;
};

/* `settings` must outlive it. False after misuse; either way, end with summary_free. */
bool summary_init(struct summary *s, struct tc_tool *t, const struct settings *settings);

/* The number of the group with that key, new if need be. */
uint32_t summary_group(struct summary *s, struct tc_str key);
/* Whether any record had a value for the column. */
bool summary_has_column(const struct summary *s, uint32_t column);
struct moments summary_moments(const struct summary *s, uint32_t group, uint32_t column);

/* These reject the current line if a sum overflows. */
void summary_add_group(struct summary *s, uint32_t group, struct group more);
void summary_add_moments(struct summary *s, uint32_t group, uint32_t column,
			 const struct moments *more);
void summary_empty_tally(struct summary *s, uint32_t group, uint32_t column);

/* The step of a tally's values, and of the shares of one value: a nanosecond, or else 1. */
static inline int64_t grain_of(const struct column *column)
{
	return column->is_time ? NANOSECOND : ONE;
}

/* Adds a value of so many grains, below TALLY_VALUE_LIMIT. */
static inline void summary_tally(struct summary *s, uint32_t group, uint32_t column,
				 uint64_t grains)
{
	struct column_state *const state = &s->columns[column];

	TC_GROW(state->tallies, state->tally_capacity, group + (size_t)1);
	if (tally_add(&state->tallies[group], grains))
		summary_empty_tally(s, group, column);
}

void summary_add_distinct(struct summary *s, uint32_t group, uint32_t position,
			  struct tc_str value);
struct distinct_value summary_distinct(const struct summary *s, uint32_t number);

void summary_free(struct summary *s);

#endif
