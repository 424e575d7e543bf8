/*
 * One thread's steps. Which span is the step is known only at the thread's end, so each span
 * leaves a short note, and the notes are then read again. Most of a long thread's go to a file.
 */
#ifndef STEPS_H
#define STEPS_H

#include "functions.h"
#include "spill.h"

struct note {
	uint32_t function, depth;
	int64_t self_time;
};

/* Starts as { 0 }. */
struct steps {
	struct note *notes;
	size_t count, capacity;
	struct tc_spill earlier; /* the notes before those in memory */

	struct tc_intern places; /* each function and depth at which a span had children */
	struct candidate *candidates;
	size_t candidates_capacity;
	tc_wide traced;
};

void note_span(struct tc_tool *t, struct steps *steps, struct note note, int64_t dur);
/* Adds the steps to the table, if there are any. `thread` has the members that name the thread. */
void report_steps(struct tc_tool *t, struct steps *steps, const struct functions *functions,
		  struct table *table, word process, struct tc_str thread);
/* Leaves it empty and usable. */
void steps_free(struct steps *steps);

#endif
