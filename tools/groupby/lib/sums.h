/* Keyed sums: for each key a count, and the moments of some columns. They add up in any order. */
#ifndef TC_SUMS_H
#define TC_SUMS_H

#include "moments.h"

struct tc_group {
	int64_t count;
	uint32_t kinds; /* a bit for each tc_kind that brought a dur */
	bool untimed;	/* some dur had no interval, so the busy time is unknown */
};

/*
 * A column's values, by group. Most go in a tally, and the rest in the moments. Each array grows
 * only as far as the last group that needs it.
 */
struct tc_values {
	int64_t grain; /* the step of a tally's values: TC_NANOSECOND or TC_ONE */
	struct tc_tally *tallies;
	struct tc_moments *moments;
	size_t tally_capacity, moments_capacity;
};

/* Starts as { 0 }, but for the tool, `plain_columns` and the grains of the columns in use. */
struct tc_sums {
	struct tc_tool *tool; /* whose current line is rejected if a sum overflows */
	struct tc_intern keys;
	struct tc_group *groups; /* by the key's number */
	size_t group_capacity;
	/*
	 * If only the sums are wanted, this is the number of columns, and cells take the place of
	 * tallies. A cell is twice its sum, plus 1 once it has a value.
	 */
	uint32_t plain_columns;
	uint64_t *cells; /* by group, then by column */
	size_t cell_capacity;
	struct tc_values columns[TC_MAX_FIELDS];
};

/* The number of the group with that key, new if need be. */
uint32_t tc_sums_group(struct tc_sums *s, struct tc_str key);
/* Whether any group has a value in the column. */
bool tc_sums_has_column(const struct tc_sums *s, uint32_t column);
struct tc_moments tc_sums_moments(const struct tc_sums *s, uint32_t group, uint32_t column);

void tc_sums_overflow(struct tc_sums *s);
void tc_sums_add_moments(struct tc_sums *s, uint32_t group, uint32_t column,
			 const struct tc_moments *more);
/* Only with `plain_columns`. */
void tc_sums_add_sum(struct tc_sums *s, uint32_t group, uint32_t column, tc_wide sum);
/* `more` has values, but is no more than half full. */
void tc_sums_add_tally(struct tc_sums *s, uint32_t group, uint32_t column,
		       const struct tc_tally *more);
void tc_sums_empty_tally(struct tc_sums *s, uint32_t group, uint32_t column);

static inline void tc_sums_add_group(struct tc_sums *s, uint32_t group, struct tc_group more)
{
	struct tc_group *const to = &s->groups[group];

	to->kinds |= more.kinds;
	to->untimed |= more.untimed;
	if (__builtin_add_overflow(to->count, more.count, &to->count))
		tc_sums_overflow(s);
}

/* The cells of a group, if `plain_columns` is set. */
static inline uint64_t *tc_sums_cells(const struct tc_sums *s, uint32_t group)
{
	return s->cells + (size_t)group * s->plain_columns;
}

/* Adds fewer than TC_TALLY_VALUE_LIMIT grains. True once the cell is full, and must be emptied. */
static inline bool tc_cell_add(uint64_t *cell, uint64_t grains)
{
	*cell = (*cell | 1) + 2 * grains;
	return *cell > INT64_MAX;
}

/* Adds a value of so many grains, below TC_TALLY_VALUE_LIMIT. */
static inline void tc_sums_tally(struct tc_sums *s, uint32_t group, uint32_t column,
				 uint64_t grains)
{
	struct tc_values *const values = &s->columns[column];

	if (s->plain_columns) {
		if (TC_UNLIKELY(tc_cell_add(&tc_sums_cells(s, group)[column], grains)))
			tc_sums_empty_tally(s, group, column);
		return;
	}
	TC_GROW(values->tallies, values->tally_capacity, group + (size_t)1);
	if (tally_add(&values->tallies[group], grains))
		tc_sums_empty_tally(s, group, column);
}

void tc_sums_free(struct tc_sums *s);

#endif
