#include "summary.h"

#include <stdlib.h>

bool summary_init(struct summary *s, struct tc_tool *t, const struct settings *settings)
{
	const struct extent empty = { INT64_MAX, INT64_MIN };

	*s = (struct summary){ .tool = t, .job = empty, .extent = empty };
	return plan_make(&s->plan, t, settings);
}

uint32_t summary_group(struct summary *s, struct tc_str key)
{
	const uint32_t group = tc_intern(&s->keys, key);

	TC_GROW(s->groups, s->group_capacity, s->keys.count);
	return group;
}

bool summary_has_column(const struct summary *s, uint32_t column)
{
	return s->columns[column].tally_capacity || s->columns[column].moments_capacity;
}

struct moments summary_moments(const struct summary *s, uint32_t group, uint32_t column)
{
	const struct column_state *const state = &s->columns[column];
	struct moments all = { 0 };

	if (group < state->moments_capacity)
		all = state->moments[group];
	if (group < state->tally_capacity && state->tallies[group].count) {
		const struct moments tallied =
			tally_moments(&state->tallies[group], grain_of(&s->plan.columns[column]));

		moments_merge(&all, &tallied);
	}
	return all;
}

static void overflow(struct summary *s)
{
	tc_reject(s->tool, "a sum is too large to be kept exactly");
}

void summary_add_group(struct summary *s, uint32_t group, struct group more)
{
	struct group *const to = &s->groups[group];

	to->kinds |= more.kinds;
	to->untimed |= more.untimed;
	if (__builtin_add_overflow(to->count, more.count, &to->count))
		overflow(s);
}

void summary_add_moments(struct summary *s, uint32_t group, uint32_t column,
			 const struct moments *more)
{
	struct column_state *const state = &s->columns[column];

	TC_GROW(state->moments, state->moments_capacity, group + (size_t)1);
	struct moments *const all = &state->moments[group];

	if (!moments_merge(all, more) || magnitude(all->sum) > SUM_LIMIT ||
	    all->weight > WEIGHT_LIMIT)
		overflow(s);
}

void summary_empty_tally(struct summary *s, uint32_t group, uint32_t column)
{
	struct tally *const tally = &s->columns[column].tallies[group];
	const struct moments tallied = tally_moments(tally, grain_of(&s->plan.columns[column]));

	summary_add_moments(s, group, column, &tallied);
	*tally = (struct tally){ 0 };
}

void summary_add_distinct(struct summary *s, uint32_t group, uint32_t position, struct tc_str value)
{
	s->scratch.size = 0;
	put_canonical(&s->scratch, value);
	const struct distinct_value entry = {
		group, position, tc_intern(&s->distinct_texts, tc_content(&s->scratch))
	};

	tc_intern(&s->distinct_values, TC_BYTES(entry));
}

struct distinct_value summary_distinct(const struct summary *s, uint32_t number)
{
	struct distinct_value entry;

	memcpy(&entry, tc_interned(&s->distinct_values, number).at, sizeof(entry));
	return entry;
}

void summary_free(struct summary *s)
{
	for (uint32_t i = 0; i < s->plan.column_count; i++) {
		free(s->columns[i].tallies);
		free(s->columns[i].moments);
	}
	tc_intern_free(&s->keys);
	free(s->groups);
	histogram_free(&s->histogram);
	free(s->busy.intervals);
	tc_intern_free(&s->distinct_texts);
	tc_intern_free(&s->distinct_values);
	tc_buf_free(&s->scratch);
}
