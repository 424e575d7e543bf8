/* A span's place in time, and the order of the output. */
#ifndef ORDER_H
#define ORDER_H

#include "threads.h"

#define NO_DEPTH (-1)

/* What a few inputs say of spans that times cannot tell apart. */
struct hints {
	int32_t depth;
	uint32_t start_order, end_order;
};

struct span {
	uint32_t size;	      /* of the record's members, packed */
	uint32_t run, offset; /* where those first went; together, its position in the input */
	uint32_t thread;
	int64_t start, end;
	struct hints hints;
	uint32_t unused; /* so that no byte is left unset */
};

static inline bool arrived_before(const struct span *a, const struct span *b)
{
	return a->run != b->run ? a->run < b->run : a->offset < b->offset;
}

static inline bool either_has_depth(const struct span *a, const struct span *b)
{
	return a->hints.depth != NO_DEPTH || b->hints.depth != NO_DEPTH;
}

/* Whether `a` is the outer call, where times cannot tell. No depth counts as the greatest. */
static inline bool is_outer(const struct span *a, const struct span *b, const struct thread *thread)
{
	if (either_has_depth(a, b))
		return (uint32_t)a->hints.depth < (uint32_t)b->hints.depth;
	return arrived_before(a, b) == outer_comes_first(thread);
}

/* A total order, so the output does not depend on how the spans fall into runs. */
static inline bool comes_before(const struct span *a, const struct span *b, struct thread *threads)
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
	struct thread *const thread = &threads[a->thread];

	if (!either_has_depth(a, b))
		thread->sorted_as[outer_comes_first(thread)] = true;
	else if (a->hints.depth == b->hints.depth)
		return arrived_before(a, b);
	return is_outer(a, b, thread);
}

/* `scratch` has room for half of the spans. */
void sort_spans(struct span *spans, size_t count, struct span *scratch, struct thread *threads);

#endif
