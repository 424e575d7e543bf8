/* All that is known of the groups. It is the same whichever way the input was split or ordered. */
#ifndef SUMMARY_H
#define SUMMARY_H

#include "busy.h"
#include "histogram.h"
#include "key.h"

struct group {
	int64_t count;
	uint32_t kinds; /* a bit for each tc_kind that brought a dur */
	bool untimed;	/* some dur had no interval, so the busy time is unknown */
};

struct column_state {
	struct moments *of_group; /* grows as far as the last group that has the field */
	size_t capacity;
};

struct distinct_value {
	uint32_t group, position; /* of the field in --distinct */
	uint32_t value;		  /* its number in distinct_texts */
};

struct summary {
	struct tc_tool *tool;
	struct plan plan;
	int64_t first_start, last_end;

	struct tc_intern keys;
	struct group *groups; /* by the key's number */
	size_t group_capacity;
	struct column_state columns[TC_MAX_FIELDS];
	struct histogram histogram;
	struct busy busy;
	struct tc_intern distinct_texts, distinct_values;
	struct tc_buf scratch;
};

/* The number of the group with that key, new if need be. */
uint32_t summary_group(struct summary *s, struct tc_str key);
const struct moments *summary_moments(const struct summary *s, uint32_t group, uint32_t column);
/* These reject the current line if a sum overflows. */
bool summary_add_group(struct summary *s, uint32_t group, struct group more);
bool summary_add_moments(struct summary *s, uint32_t group, uint32_t column,
			 const struct moments *more);
void summary_add_distinct(struct summary *s, uint32_t group, uint32_t position,
			  struct tc_str value);
struct distinct_value summary_distinct(const struct summary *s, uint32_t number);

void summary_free(struct summary *s);

#endif
