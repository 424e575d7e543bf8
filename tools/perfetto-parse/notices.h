/* Counts what a trace lost and what is not read of it, and tells at the end. */
#ifndef NOTICES_H
#define NOTICES_H

#include "intern.h"
#include "message.h"
#include "tc.h"

enum notice {
	MALFORMED,
	MISTYPED,
	KERNEL_GAPS,
	KERNEL_OVERRUNS,
	SEQUENCE_GAPS,
	LOST_CHUNKS,
	LOST_SAMPLES,
	STATELESS,
	TIMELESS,
	TOO_EARLY,
	UNPAIRED,
	UNFINISHED,
	NAMELESS,
	OTHER_MACHINES,
	NOTICES
};

/* How many there were of each field number. */
struct tally {
	struct tc_intern numbers;
	uint64_t *counts;
	size_t capacity;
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
void tell_notices(struct tc_tool *t, const struct notices *notices);
void free_notices(struct notices *notices);

#endif
