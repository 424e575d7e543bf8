#include "sums.h"

#include <stdlib.h>

uint32_t tc_sums_group(struct tc_sums *s, struct tc_str key)
{
	const uint32_t group = tc_intern(&s->keys, key);

	TC_GROW(s->groups, s->group_capacity, s->keys.count);
	return group;
}

bool tc_sums_has_column(const struct tc_sums *s, uint32_t column)
{
	return s->columns[column].tally_capacity || s->columns[column].moments_capacity;
}

struct tc_moments tc_sums_moments(const struct tc_sums *s, uint32_t group, uint32_t column)
{
	const struct tc_values *const values = &s->columns[column];
	struct tc_moments all = { 0 };

	if (group < values->moments_capacity)
		all = values->moments[group];
	if (group < values->tally_capacity && values->tallies[group].count) {
		const struct tc_moments tallied =
			tc_tally_moments(&values->tallies[group], values->grain);

		tc_moments_merge(&all, &tallied);
	}
	return all;
}

void tc_sums_overflow(struct tc_sums *s)
{
	tc_reject(s->tool, "a sum is too large to be kept exactly");
}

void tc_sums_add_moments(struct tc_sums *s, uint32_t group, uint32_t column,
			 const struct tc_moments *more)
{
	struct tc_values *const values = &s->columns[column];

	TC_GROW(values->moments, values->moments_capacity, group + (size_t)1);
	struct tc_moments *const all = &values->moments[group];

	if (!tc_moments_merge(all, more) || tc_magnitude(all->sum) > TC_SUM_LIMIT ||
	    all->weight > TC_WEIGHT_LIMIT)
		tc_sums_overflow(s);
}

void tc_sums_empty_tally(struct tc_sums *s, uint32_t group, uint32_t column)
{
	struct tc_tally *const tally = &s->columns[column].tallies[group];
	const struct tc_moments tallied = tc_tally_moments(tally, s->columns[column].grain);

	tc_sums_add_moments(s, group, column, &tallied);
	*tally = (struct tc_tally){ 0 };
}

void tc_sums_free(struct tc_sums *s)
{
	for (uint32_t i = 0; i < TC_MAX_FIELDS; i++) {
		free(s->columns[i].tallies);
		free(s->columns[i].moments);
	}
	tc_intern_free(&s->keys);
	free(s->groups);
}
