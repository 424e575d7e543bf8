/*
 * Some DataCrumbs files have ts in microseconds and dur in nanoseconds, and do not say so. Their
 * first spans show it: read as microseconds, calls of one thread would cross one another.
 */
#ifndef UNITS_H
#define UNITS_H

#include "event.h"

#define UNIT_SAMPLE 1000
/* A probe takes longer than this many nanoseconds. */
#define SHORTEST_PROBE 50

/* Starts as { 0 }. */
struct unit_evidence {
	uint32_t spans, crossings;
	bool has_short_span;
	uint32_t thread; /* of the latest span */
	int64_t start, end;
};

static inline void weigh_unit(struct unit_evidence *evidence, const struct event *span)
{
	int64_t start, dur, end;

	if (evidence->spans == UNIT_SAMPLE)
		return;
	evidence->spans++;
	if (!tc_to_int(tc_get(span->record, TS), &start) ||
	    !tc_to_int(tc_get(span->record, DUR), &dur) || dur < SHORTEST_PROBE ||
	    __builtin_add_overflow(start, dur, &end)) {
		evidence->has_short_span = true;
		return;
	}
	/* Rounding explains an overlap of 1. */
	evidence->crossings += span->thread == evidence->thread && start > evidence->start &&
			       start + 1 < evidence->end && end - 1 > evidence->end;
	evidence->thread = span->thread;
	evidence->start = start;
	evidence->end = end;
}

static inline bool shows_nanoseconds(const struct unit_evidence *evidence)
{
	return !evidence->has_short_span && evidence->crossings >= TC_MAX(3, evidence->spans / 20);
}

#endif
