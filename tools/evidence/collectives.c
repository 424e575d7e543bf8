/*
 * Matches the collectives of GPUs across ranks. All ranks add to one row for each collective, which
 * keeps the shortest: that of the rank which came last. So the rows do not grow with the ranks.
 * Where there are many, each rank sums neighbours first, and the row keeps the least of the sums.
 */
#include "stretch.h"
#include "topic.h"

#include <stdlib.h>

#define MOST_ROWS 1024 /* about, for each group and kind of collective */

#define FIELDS(X)                                                                                  \
	X(DEVICE, "device", AS_WORD)                                                               \
	X(STEP, "step", AS_NUMBER)                                                                 \
	X(COLLECTIVE, "collective", AS_WORD)                                                       \
	X(GROUP, "group", AS_WORD)                                                                 \
	X(GROUP_SIZE, "group_size", AS_WORD)                                                       \
	X(SEQUENCE, "sequence", AS_NUMBER)                                                         \
	X(ORDER, "order", AS_NUMBER)
DECLARE_FIELDS(FIELDS);

enum { MATCHES, FIRST, LATER };

static const struct table_plan tables[] = {
	[MATCHES] = { "collective",
		      { "group", "index", "order", "name", "group_size", "size", "sequence" } },
	[FIRST] = { "first-collectives", { "of", "device", "group", "group_size" } },
	[LATER] = { "later-collectives", { "of", "device", "group", "group_size" } },
	{ 0 },
};

struct call {
	word process, device, group, group_size, name;
	int64_t step, order, time;
	bool is_numbered; /* by its group, so its order is that number and it needs no step */
	bool is_first;
};

/* The collectives of the current part. */
struct calls {
	struct call *at;
	size_t count, capacity;
};

/* Only in these does every rank wait for every other. */
static bool is_symmetric(const struct pass *p, const struct item *span)
{
	return FIELD_IS(p, span, COLLECTIVE, "all_reduce") ||
	       FIELD_IS(p, span, COLLECTIVE, "all_gather") ||
	       FIELD_IS(p, span, COLLECTIVE, "reduce_scatter") ||
	       FIELD_IS(p, span, COLLECTIVE, "all_to_all") ||
	       FIELD_IS(p, span, COLLECTIVE, "barrier");
}

static void add_call(struct pass *p, const struct item *span)
{
	struct calls *const calls = p->state;
	int64_t order, step, sequence;

	if (!get_number(p, span, ORDER, &order) || order < 1 || !is_symmetric(p, span))
		return;
	const bool is_numbered = get_word(p, span, GROUP) &&
				 get_number(p, span, SEQUENCE, &sequence) && sequence > 0;

	TC_GROW(calls->at, calls->capacity, calls->count + 1);
	calls->at[calls->count++] = (struct call){
		.process = p->thread->process,
		.device = get_word(p, span, DEVICE),
		.group = get_word(p, span, GROUP),
		.group_size = get_word(p, span, GROUP_SIZE),
		.name = get_word(p, span, COLLECTIVE),
		.step = !is_numbered && get_number(p, span, STEP, &step) ? step : NO_STEP,
		.order = is_numbered ? sequence : order,
		.is_numbered = is_numbered,
		.time = tc_length(span->time),
	};
}

static int by_device(const struct call *a, const struct call *b)
{
	return a->process != b->process ? TC_ORDER(a->process, b->process) :
					  TC_ORDER(a->device, b->device);
}

static int by_group(const struct call *a, const struct call *b)
{
	return by_device(a, b)	    ? by_device(a, b) :
	       a->group != b->group ? TC_ORDER(a->group, b->group) :
				      TC_ORDER(a->is_numbered, b->is_numbered);
}

static int by_place(const void *left, const void *right)
{
	const struct call *const a = left, *const b = right;

	return by_group(a, b)		  ? by_group(a, b) :
	       a->is_first != b->is_first ? TC_ORDER(b->is_first, a->is_first) :
	       a->step != b->step	  ? TC_ORDER(a->step, b->step) :
	       a->order != b->order	  ? TC_ORDER(a->order, b->order) :
					    TC_ORDER(a->name, b->name);
}

/*
 * Rounds steps and orders down, so that neighbouring calls share a row. The first call keeps a
 * row of its own.
 */
static void pool(struct call *calls, size_t count)
{
	int64_t steps = 1;
	const struct call *first = calls;

	for (size_t i = 1; i < count; i++)
		steps += calls[i].step != calls[i - 1].step;
	/* Calls outside the steps sort first, but the first call is that of the first step. */
	while (steps > 1 && first->step == NO_STEP)
		first++;
	const int64_t step_width = stretch_width(steps, MOST_STEP_ROWS);
	const int64_t order_width = stretch_width((int64_t)count / step_width, MOST_ROWS);

	for (struct call *call = calls; call < calls + count; call++) {
		call->step = stretch_start(call->step, step_width);
		call->is_first = call == first;
		if (!call->is_first)
			call->order = stretch_start(call->order - 1, order_width) + 1;
	}
}

/* Adds up calls of one device that share a row. */
static void report(struct pass *p, const struct call *call, size_t count)
{
	const word order = number_word(p->dictionary, call->order);
	struct entry entry = { .count = 1 };

	for (size_t i = 0; i < count; i++)
		entry.time += call[i].time;
	table_add(&p->tables[call->is_first ? FIRST : LATER],
		  KEY(call->process, call->device, call->group, call->group_size),
		  &(struct entry){ .count = (int64_t)count, .time = entry.time });
	entry.example =
		(struct example){ call->device, call->process, entry.time, .is_shortest = true };
	table_add(&p->tables[MATCHES],
		  KEY(call->group,
		      call->step == NO_STEP ? 0 : number_word(p->dictionary, call->step),
		      call->is_first ? 0 : order, call->name, call->group_size,
		      number_word(p->dictionary, (int64_t)count), call->is_numbered ? order : 0),
		  &entry);
}

static void end_part(struct pass *p)
{
	struct calls *const calls = p->state;
	struct call *const at = calls->at;

	if (!calls->count)
		return;
	qsort(at, calls->count, sizeof(*at), by_place);
	for (size_t start = 0, end = 0; start < calls->count; start = end) {
		while (end < calls->count && !by_group(&at[start], &at[end]))
			end++;
		pool(at + start, end - start);
	}
	qsort(at, calls->count, sizeof(*at), by_place);
	for (size_t start = 0, end = 0; start < calls->count; start = end) {
		while (end < calls->count && !by_place(&at[start], &at[end]))
			end++;
		report(p, at + start, end - start);
	}
	calls->count = 0;
}

static void finish(struct pass *p)
{
	tc_free(((struct calls *)p->state)->at);
}

const struct topic collectives_topic = {
	.fields = fields,
	.tables = tables,
	.state_size = sizeof(struct calls),
	.wakes_with = ORDER,
	.span = add_call,
	.end_part = end_part,
	.finish = finish,
};
