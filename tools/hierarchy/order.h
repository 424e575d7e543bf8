/* A span as it is stored, and the order of the output. */
#ifndef ORDER_H
#define ORDER_H

#include "threads.h"

#define NO_DEPTH (-1)

/* In a run, each is followed by `size` bytes: the record's members, packed. */
struct span {
	int64_t start, end;
	uint64_t arrival; /* its position in the input */
	uint32_t thread;
	int32_t depth; /* as the input gave it */
	uint32_t size;
	uint32_t offset; /* of its members in the batch, before it is part of a run */
};

static inline bool both_have_depth(const struct span *a, const struct span *b)
{
	return a->depth != NO_DEPTH && b->depth != NO_DEPTH;
}

/* Whether `a` is the outer call, where times cannot tell. */
static inline bool is_outer(const struct span *a, const struct span *b, const struct thread *thread)
{
	if (both_have_depth(a, b))
		return a->depth < b->depth;
	return (a->arrival < b->arrival) == outer_comes_first(thread);
}

static inline bool comes_before(const struct span *a, const struct span *b, struct thread *threads)
{
	if (a->thread != b->thread)
		return a->thread < b->thread;
	if (a->start != b->start)
		return a->start < b->start;
	if (a->end != b->end)
		return a->end > b->end;
	struct thread *const thread = &threads[a->thread];

	if (!both_have_depth(a, b))
		thread->sorted_as[outer_comes_first(thread)] = true;
	else if (a->depth == b->depth)
		return a->arrival < b->arrival;
	return is_outer(a, b, thread);
}

/* `scratch` has room for half of the spans. */
void sort_spans(struct span *spans, size_t count, struct span *scratch, struct thread *threads);

#endif
