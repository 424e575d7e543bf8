#include "busy.h"

#include <stdlib.h>

static bool absorb(struct interval *into, const struct interval *other)
{
	if (into->group != other->group || other->start > into->end || other->end < into->start)
		return false;
	into->start = TC_MIN(into->start, other->start);
	into->end = TC_MAX(into->end, other->end);
	return true;
}

static int compare_intervals(const void *left, const void *right)
{
	const struct interval *const a = left, *const b = right;

	return a->group != b->group ? TC_ORDER(a->group, b->group) : TC_ORDER(a->start, b->start);
}

/* An instant adds no busy time, so it matters only as its group's first or last interval. */
static bool is_inner_instant(const struct interval *interval)
{
	return interval->start == interval->end && interval[-1].group == interval->group;
}

void busy_unite(struct busy *busy)
{
	size_t last = 0;

	if (!busy->count)
		return;
	qsort(busy->intervals, busy->count, sizeof(struct interval), compare_intervals);
	for (size_t i = 1; i < busy->count; i++) {
		struct interval *const kept = &busy->intervals[last];

		if (absorb(kept, &busy->intervals[i]))
			continue;
		last += !(last && kept->group == busy->intervals[i].group &&
			  is_inner_instant(kept));
		busy->intervals[last] = busy->intervals[i];
	}
	busy->count = last + 1;
}

void busy_add(struct busy *busy, struct interval interval)
{
	if (busy->count && absorb(&busy->intervals[busy->count - 1], &interval))
		return;
	if (busy->count == busy->capacity) {
		busy_unite(busy);
		TC_GROW(busy->intervals, busy->capacity, 2 * busy->count + 1024);
	}
	busy->intervals[busy->count++] = interval;
}
