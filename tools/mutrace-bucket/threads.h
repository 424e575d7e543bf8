/* The threads of one log, each with its latest times. */
#ifndef THREADS_H
#define THREADS_H

#include "line.h"
#include "parsers/lib/parser.h"

struct thread {
	int64_t tid, cpu_time, wall_time;
};

/* Starts as { 0 }. */
struct threads {
	struct thread *all; /* by number */
	size_t count, capacity;
	uint32_t current;
	TC_MAP(uint32_t) by_tid; /* the number of the latest thread with that tid */
	bool warned;
};

/*
 * Moves the line's thread on to the line's times, and gives its number.
 * `previous` gets the thread time that it had, 0 at first.
 */
uint32_t advance_thread(struct threads *threads, struct tc_tool *t, const struct line *line,
			int64_t *previous);
/* Leaves them empty and usable. */
void free_threads(struct threads *threads);

#endif
