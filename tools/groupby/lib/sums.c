#include "sums.h"

uint32_t tc_sums_group(struct tc_sums *s, struct tc_str key)
{
	const uint32_t group = tc_intern(&s->keys, key);

	TC_GROW(s->groups, s->group_capacity, s->keys.count);
	TC_GROW(s->cells, s->cell_capacity, (size_t)s->keys.count * s->plain_columns);
	return group;
}

/* What has not gone into the moments yet. */
static struct tc_moments tallied(const struct tc_sums *s, uint32_t group, uint32_t column)
{
	const struct tc_values *const values = &s->columns[column];
	const uint64_t cell = s->plain_columns ? tc_sums_cells(s, group)[column] : 0;

	if (group < values->tally_capacity && values->tallies[group].count)
		return tc_tally_moments(&values->tallies[group], values->grain);
	return (struct tc_moments){ .sum = (tc_wide)(cell / 2) * values->grain, .any = cell };
}

struct tc_moments tc_sums_moments(const struct tc_sums *s, uint32_t group, uint32_t column)
{
	const struct tc_values *const values = &s->columns[column];
	struct tc_moments all = tallied(s, group, column);

	if (group < values->moments_capacity && values->moments[group].any)
		tc_moments_merge(&all, &values->moments[group]);
	return all;
}

bool tc_sums_has_column(const struct tc_sums *s, uint32_t column)
{
	for (uint32_t group = 0; group < s->keys.count; group++)
		if (tc_sums_moments(s, group, column).any)
			return true;
	return false;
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

/* A cell takes it if it can, since moments are twelve times as large. */
void tc_sums_add_sum(struct tc_sums *s, uint32_t group, uint32_t column, tc_wide sum)
{
	const int64_t grain = s->columns[column].grain;
	const tc_wide grains = sum / grain;

	if ((tc_uwide)grains < TC_TALLY_VALUE_LIMIT && grains * grain == sum)
		tc_sums_tally(s, group, column, (uint64_t)grains);
	else
		tc_sums_add_moments(s, group, column, &(struct tc_moments){ .sum = sum });
}

void tc_sums_add_tally(struct tc_sums *s, uint32_t group, uint32_t column,
		       const struct tc_tally *more)
{
	struct tc_values *const values = &s->columns[column];

	if (s->plain_columns) {
		tc_sums_add_sum(s, group, column, (tc_wide)more->sum * values->grain);
		return;
	}
	TC_GROW(values->tallies, values->tally_capacity, group + (size_t)1);
	struct tc_tally *const to = &values->tallies[group];

	if (to->count + more->count >= TC_FULL_TALLY)
		tc_sums_empty_tally(s, group, column);
	*to = (struct tc_tally){ to->squares + more->squares, to->count + more->count,
				 to->sum + more->sum, TC_MAX(to->max, more->max),
				 TC_MAX(to->inverted_min, more->inverted_min) };
}

void tc_sums_empty_tally(struct tc_sums *s, uint32_t group, uint32_t column)
{
	const struct tc_moments so_far = tallied(s, group, column);

	tc_sums_add_moments(s, group, column, &so_far);
	if (s->plain_columns)
		tc_sums_cells(s, group)[column] = 0;
	else
		s->columns[column].tallies[group] = (struct tc_tally){ 0 };
}

void tc_sums_free(struct tc_sums *s)
{
	for (uint32_t i = 0; i < TC_MAX_FIELDS; i++) {
		tc_free(s->columns[i].tallies);
		tc_free(s->columns[i].moments);
	}
	tc_intern_free(&s->keys);
	tc_free(s->groups);
	tc_free(s->cells);
}
