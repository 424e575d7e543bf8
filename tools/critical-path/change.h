/* A change to a run, and what it does to the lengths of its pieces. */
#ifndef CHANGE_H
#define CHANGE_H

#include "graph.h"

#define PACE_BITS 12

/* Starts as { 0 }, which changes nothing. */
struct change {
	bool without_tracer; /* the tracer's cost is taken out */
	/* The share of its time that the item keeps on that strand; or NULL. */
	double (*kept)(void *context, uint32_t strand, uint32_t item);
	/* Whether a wait takes no time and needs no signal; or NULL. */
	bool (*drops)(void *context, const struct step *wait_end);
	/* Whether the strand gets a CPU as soon as it is runnable; or NULL. */
	bool (*is_prompt)(void *context, uint32_t strand);
	void *context;
};

/* Remembers what a change does to the latest items of strands. */
struct pacer {
	struct graph *graph;
	const struct change *change;
	struct pace {
		uint32_t strand, item;
		double kept;
		bool is_gap;
	} paces[1 << PACE_BITS];
};

/* Free it with tc_free. The change must last as long. */
struct pacer *new_pacer(struct graph *g, const struct change *change);
struct pace pace_of(const struct pacer *pacer, uint32_t strand, uint32_t number);

TC_INLINE int64_t changed_length(struct pacer *pacer, uint32_t strand, uint32_t item,
				 int64_t length)
{
	if (!pacer->change->without_tracer && !pacer->change->kept)
		return length;
	struct pace *const pace = &pacer->paces[(strand * 0x9e3779b1U + item) % (1 << PACE_BITS)];

	if (TC_UNLIKELY(pace->strand != strand || pace->item != item))
		*pace = pace_of(pacer, strand, item);
	if (pacer->change->without_tracer)
		length = net_length(pacer->graph, pace->is_gap, length);
	return pace->kept < 1 ? (int64_t)((double)length * pace->kept) : length;
}

#endif
