/* Pairs each unlock with the latest open request of its thread for its lock. */
#ifndef SPANS_H
#define SPANS_H

#include "threads.h"

/* Starts as { 0 }, but for the first three. */
struct spans {
	struct tc_tool *tool;
	const struct threads *threads;
	const struct tc_intern *objects;

	struct tc_intern holders; /* each a thread and a lock */
	uint32_t *latest;	  /* by holder: its top request, or 0 */
	size_t latest_capacity;
	struct request *requests; /* linked into one stack per holder; 0 is not used */
	size_t requests_capacity;
	uint32_t request_count, spare;

	uint64_t failed_tries, stray_unlocks, clock_steps;
};

void pair_line(struct spans *s, const struct line *line, uint32_t thread, uint32_t object);
/* At the end of a log: writes the locks still held, and frees all but the counts. */
void close_spans(struct spans *s);
void warn_of_unpaired(const struct spans *s);

#endif
