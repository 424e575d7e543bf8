/* Intervals of time: how much of a span its children cover, and how an amount is shared by time. */
#ifndef TC_INTERVAL_H
#define TC_INTERVAL_H

#include "number.h"

/* In nanoseconds. The end is not part of it, and it lasts no longer than INT64_MAX. */
struct tc_interval {
	int64_t start, end;
};

static inline int64_t tc_length(struct tc_interval interval)
{
	return interval.end - interval.start;
}

/* A span whose children are still arriving. Its self time is the part that none of them covers. */
struct tc_parent {
	struct tc_interval uncovered; /* the part after every child so far */
	int64_t last_child_start;
	int64_t self_time;
};

static inline struct tc_parent tc_childless(struct tc_interval span)
{
	return (struct tc_parent){ span, span.start, tc_length(span) };
}

/*
 * Takes a child's time from the self time. Time that siblings share is taken once, and time after
 * the parent's end not at all. False if the child starts before the parent or an earlier sibling.
 */
static inline bool tc_add_child(struct tc_parent *parent, struct tc_interval child)
{
	const int64_t from = TC_MAX(child.start, parent->uncovered.start);
	const int64_t until = TC_MIN(child.end, parent->uncovered.end);

	if (child.start < parent->last_child_start)
		return false;
	parent->last_child_start = child.start;
	if (until > from) {
		parent->self_time -= until - from;
		parent->uncovered.start = until;
	}
	return true;
}

/* The fields that are shared out when an interval is cut: its size, length and parts of that. */
#define TC_SHARED_FIELDS 6
extern const char *const tc_shared_fields[TC_SHARED_FIELDS];

/*
 * The share of `amount` that falls to `piece`, if it is spread evenly over `whole`, which must not
 * be empty. Shares are multiples of `grain` (a byte, say), but for the last, which takes the rest.
 * So the shares of pieces that make up the whole add up to exactly the amount.
 */
tc_wide tc_share(tc_wide amount, int64_t grain, struct tc_interval whole, struct tc_interval piece);

#endif
