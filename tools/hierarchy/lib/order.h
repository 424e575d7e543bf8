/* A span's place in time, and the order of the output. */
#ifndef TC_ORDER_H
#define TC_ORDER_H

#include "intern.h"

#define TC_NO_DEPTH (-1)

/* A thread's extent, and whether its tracer writes outer spans before inner ones or after. */
struct tc_lane {
	uint64_t count;
	int64_t first_start, first_end, last_end;
	int64_t latest_start, latest_end; /* of its latest span with a length */
	int64_t votes;	   /* spans that contain the next, less those that contain the previous */
	uint32_t hand;	   /* which process is to visit it, if there are several */
	bool sorted_as[2]; /* which answers of tc_outer_comes_first a sort has relied on */
	bool keeps_depths; /* no span lies deeper than its hint says */
};

static inline void tc_lane_see(struct tc_lane *lane, int64_t start, int64_t end)
{
	const bool is_first = !lane->count++;

	lane->first_start = is_first ? start : TC_MIN(lane->first_start, start);
	lane->first_end = is_first ? end : TC_MIN(lane->first_end, end);
	lane->last_end = is_first ? end : TC_MAX(lane->last_end, end);
	if (start == end)
		return;
	/* Equal spans contain each other, and so cancel out. */
	if (lane->latest_start != lane->latest_end)
		lane->votes += ((lane->latest_start <= start) & (end <= lane->latest_end)) -
			       ((start <= lane->latest_start) & (lane->latest_end <= end));
	lane->latest_start = start;
	lane->latest_end = end;
}

static inline bool tc_outer_comes_first(const struct tc_lane *lane)
{
	return lane->votes > 0;
}

/* Fields that some parsers add, to order spans whose times are equal. */
struct tc_hints {
	int32_t depth;
	uint32_t start_order, end_order;
};

struct tc_span {
	uint32_t size;	      /* of its payload */
	uint32_t run, offset; /* where the payload was first stored; this gives the input order */
	uint32_t thread;
	int64_t start, end;
	struct tc_hints hints;
	uint32_t source; /* the number of its file */
};

static inline bool arrived_before(const struct tc_span *a, const struct tc_span *b)
{
	return a->run != b->run ? a->run < b->run : a->offset < b->offset;
}

static inline bool either_has_depth(const struct tc_span *a, const struct tc_span *b)
{
	return a->hints.depth != TC_NO_DEPTH || b->hints.depth != TC_NO_DEPTH;
}

/* Whether `a` is the outer call, where times cannot tell. A missing depth is deepest. */
static inline bool tc_is_outer(const struct tc_span *a, const struct tc_span *b,
			       const struct tc_lane *lane)
{
	if (either_has_depth(a, b))
		return (uint32_t)a->hints.depth < (uint32_t)b->hints.depth;
	if (a->source != b->source)
		return a->source > b->source;
	return arrived_before(a, b) == tc_outer_comes_first(lane);
}

/* A total order, so the output does not depend on how the spans fall into runs. */
static inline bool tc_comes_before(const struct tc_span *a, const struct tc_span *b,
				   struct tc_lane *lanes)
{
	if (a->thread != b->thread)
		return a->thread < b->thread;
	if (a->start != b->start)
		return a->start < b->start;
	if (a->hints.start_order != b->hints.start_order)
		return a->hints.start_order < b->hints.start_order;
	if (a->end != b->end)
		return a->end > b->end;
	if (a->hints.end_order != b->hints.end_order)
		return a->hints.end_order > b->hints.end_order;
	struct tc_lane *const lane = &lanes[a->thread];

	if (!either_has_depth(a, b))
		lane->sorted_as[tc_outer_comes_first(lane)] = true;
	else if (a->hints.depth == b->hints.depth)
		return arrived_before(a, b);
	return tc_is_outer(a, b, lane);
}

/* `scratch` has room for half of the spans. */
void tc_sort_spans(struct tc_span *spans, size_t count, struct tc_span *scratch,
		   struct tc_lane *lanes);

#endif
