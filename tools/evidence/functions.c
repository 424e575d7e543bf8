/* What each process spends its time in: its layers, heaviest functions and outermost calls. */
#include "topic.h"

#include <stdlib.h>

/* How many of each thread's heaviest functions get rows. Lighter ones cannot make it slow. */
#define REPORTED 32

enum { LAYERS, FUNCTIONS, ROOTS };

static const struct table_plan tables[] = {
	[LAYERS] = { "layer", { "of", "cat" } },
	[FUNCTIONS] = { "function", { "of", "cat", "name" } },
	[ROOTS] = { "root", { "of", "name" } },
	{ 0 },
};

struct total {
	uint32_t function;
	bool is_root;
	int64_t calls;
	tc_wide self_time, root_time;
};

struct state {
	struct total *totals; /* by the thread's functions */
	size_t capacity;
};

static void add_span(struct pass *p, const struct item *span)
{
	struct state *const s = p->state;

	TC_GROW(s->totals, s->capacity, span->function + (size_t)1);
	struct total *const total = &s->totals[span->function];

	total->function = span->function;
	total->calls++;
	total->self_time += span->self_time;
	if (!span->depth) {
		total->is_root = true;
		total->root_time += tc_length(span->time);
	}
}

/* Ties go to the function that the thread called first, which does not depend on the sharding. */
static int by_self_time(const void *a, const void *b)
{
	const struct total *const x = a, *const y = b;

	return x->self_time != y->self_time ? TC_ORDER(y->self_time, x->self_time) :
					      TC_ORDER(x->function, y->function);
}

static int by_root_time(const void *a, const void *b)
{
	const struct total *const x = a, *const y = b;

	return x->is_root != y->is_root	    ? y->is_root - x->is_root :
	       x->root_time != y->root_time ? TC_ORDER(y->root_time, x->root_time) :
					      TC_ORDER(x->function, y->function);
}

static void add_layers(struct pass *p, const struct total *totals)
{
	const struct thread *const thread = p->thread;
	struct tc_intern seen = { 0 };

	for (uint32_t i = 0; i < thread->function_count; i++) {
		const word cat = thread->functions[i].cat;
		const uint32_t known = seen.count;
		const bool is_new = tc_intern(&seen, TC_BYTES(cat)) == known;

		table_add(&p->tables[LAYERS], KEY(thread->process, cat),
			  &(struct entry){ .count = totals[i].calls,
					   .time = totals[i].self_time,
					   .wall = is_new ? wall_time(thread) : 0 });
	}
	tc_intern_free(&seen);
}

static void end_thread(struct pass *p)
{
	const struct thread *const thread = p->thread;
	struct total *const totals = ((struct state *)p->state)->totals;
	const size_t count = thread->function_count, shown = TC_MIN(count, REPORTED);

	add_layers(p, totals);
	qsort(totals, count, sizeof(*totals), by_self_time);
	for (const struct total *total = totals; total < totals + shown; total++) {
		const struct function *const f = &thread->functions[total->function];

		table_add(&p->tables[FUNCTIONS], KEY(thread->process, f->cat, f->family),
			  &(struct entry){ total->calls, total->self_time, .example = f->example });
	}
	qsort(totals, count, sizeof(*totals), by_root_time);
	for (const struct total *total = totals; total < totals + shown && total->is_root; total++)
		table_add(&p->tables[ROOTS],
			  KEY(thread->process, thread->functions[total->function].family),
			  &(struct entry){ .count = 1, .time = total->root_time });
	memset(totals, 0, count * sizeof(*totals));
}

static void finish(struct pass *p)
{
	tc_free(((struct state *)p->state)->totals);
}

const struct topic functions_topic = {
	.tables = tables,
	.state_size = sizeof(struct state),
	.span = add_span,
	.end_thread = end_thread,
	.finish = finish,
};
