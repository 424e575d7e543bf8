#include "summary.h"

#include <stdlib.h>

uint32_t summary_group(struct summary *s, struct tc_str key)
{
	const uint32_t group = tc_intern(&s->keys, key);

	TC_GROW(s->groups, s->group_capacity, s->keys.count);
	return group;
}

const struct moments *summary_moments(const struct summary *s, uint32_t group, uint32_t column)
{
	static const struct moments none;

	return column != TC_NONE && group < s->columns[column].capacity ?
		       &s->columns[column].of_group[group] :
		       &none;
}

static bool overflow(struct summary *s)
{
	return tc_reject(s->tool, "a sum is too large to be kept exactly");
}

bool summary_add_group(struct summary *s, uint32_t group, struct group more)
{
	struct group *const to = &s->groups[group];

	to->kinds |= more.kinds;
	to->untimed |= more.untimed;
	return !__builtin_add_overflow(to->count, more.count, &to->count) || overflow(s);
}

bool summary_add_moments(struct summary *s, uint32_t group, uint32_t column,
			 const struct moments *more)
{
	struct column_state *const state = &s->columns[column];

	TC_GROW(state->of_group, state->capacity, group + (size_t)1);
	return moments_merge(&state->of_group[group], more) || overflow(s);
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
	for (uint32_t i = 0; i < s->plan.column_count; i++)
		free(s->columns[i].of_group);
	tc_intern_free(&s->keys);
	free(s->groups);
	histogram_free(&s->histogram);
	free(s->busy.intervals);
	tc_intern_free(&s->distinct_texts);
	tc_intern_free(&s->distinct_values);
	tc_buf_free(&s->scratch);
}
