/* Counts what a trace lost and what is not read of it, and tells at the end. */
#ifndef NOTICES_H
#define NOTICES_H

#include "intern.h"
#include "message.h"
#include "parsers/lib/parser.h"

enum notice {
	/* Events that are in the file, but cannot be read. */
	MISTYPED,
	TIMELESS,
	OTHER_MACHINES,
	/* Events that the tracer dropped, or that are of no use without those. */
	KERNEL_OVERRUNS,
	LOST_SAMPLES,
	STATELESS,
	UNDESCRIBED,
	TOO_EARLY,
	/* The rest only get a warning. */
	KERNEL_GAPS,
	SEQUENCE_GAPS,
	LOST_CHUNKS,
	BEFORE_START,
	UNPAIRED,
	UNFINISHED,
	NAMELESS,
	NOTICES,

	FIRST_DROPPED = KERNEL_OVERRUNS,
	FIRST_WARNING = KERNEL_GAPS,
};

/* How many there were of each field number. */
struct tally {
	TC_MAP(uint64_t) counts;
};

/* Starts as { 0 }. */
struct notices {
	uint64_t counts[NOTICES];
	uint64_t overruns_at_start;
	struct tally unread_packets, unknown_events;
};

void tally(struct tally *all, uint32_t number);
void read_kernel_stats(struct notices *notices, const struct message *stats);
void read_trace_stats(struct notices *notices, const struct message *stats);
/* Without `has_events`, the trace held only what we cannot read, which is reported as a loss. */
void tell_notices(struct tc_tool *t, const struct notices *notices, bool has_events);
void free_notices(struct notices *notices);

#endif
