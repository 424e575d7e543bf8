/*
 * Pairs the begins and ends of one lane: a thread, or an async id. They come in the order of time.
 *
 * An end closes the latest open begin of its name. Anything less regular is in doubt for a while,
 * since the next events may explain it:
 * - A begin whose caller has ended stops there, unless its own end still comes.
 * - An end of another name closes the latest begin, unless that begin's own end still comes.
 * - An end that finds no begin of its name may be followed by one of the same instant.
 */
#ifndef LANE_H
#define LANE_H

#include "halves.h"

/* Starts as { 0 }. */
struct lane {
	uint32_t open, doubts; /* lists of halves, the latest first */
	uint32_t strays;       /* async ends of an id that this process has never begun */
	bool has_begins;
};

void lane_begin(struct lane *lane, struct halves *halves, const struct event *begin);
void lane_begin_endless(struct lane *lane, struct halves *halves, const struct event *begin);
/* Whether nothing is in doubt, and all that is open had begun by that time. */
bool lane_is_at_rest(const struct lane *lane, const struct halves *halves, int64_t time);
void lane_end(struct lane *lane, struct halves *halves, const struct event *end);
/* Tells the open begins of a complete event that may be their caller. */
void lane_see_span(struct lane *lane, struct halves *halves, const struct event *span);
/* Writes the halves that are in doubt, as things stand. */
void lane_settle(struct lane *lane, struct halves *halves);
/* Writes all that is left. */
void lane_finish(struct lane *lane, struct halves *halves);

#endif
