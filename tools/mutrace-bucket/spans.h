/* Pairs each unlock with the latest open request of its thread for its lock. */
#ifndef SPANS_H
#define SPANS_H

#include "parsers/lib/keyed.h"
#include "threads.h"

/* Starts as { 0 }, but for the first three. */
struct spans {
	struct tc_tool *tool;
	const struct threads *threads;
	const struct tc_intern *objects;

	struct tc_keyed open;	  /* a stack of requests for each thread and lock */
	struct request *requests; /* by node */
	size_t requests_capacity;

	uint64_t failed_tries, stray_unlocks, clock_steps;
};

void pair_line(struct spans *s, const struct line *line, uint32_t thread, uint32_t object);
/* At the end of a log: writes the locks still held, and frees all but the counts. */
void close_spans(struct spans *s);
void warn_of_unpaired(const struct spans *s);

#endif
