/* Which of a thread's spans is its step: the same work, done again. */
#ifndef STEP_CHOICE_H
#define STEP_CHOICE_H

#include "topic.h"

/* The spans of one function at one depth. In a set of calls, functions may share a bit. */
struct candidate {
	uint32_t function, depth;
	int64_t count,
		repeats; /* a repeat makes the same calls as one of the two spans before it */
	tc_wide time, repeated_time;
	uint64_t last_calls[2];
};

/* Starts as { 0 }. */
struct step_choice {
	struct tc_intern
		places; /* each function and depth of a span that is marked or has children */
	struct candidate *candidates;
	uint64_t *calls; /* by depth: those since the last span that was less deep */
	enum mark {
		NOT_KNOWN,
		NO_STEP,
		UNMARKED,
		MARKED
	} *
		marks; /* by function: what its name says */
	size_t candidates_capacity, calls_capacity, marks_capacity;
	tc_wide traced;
};

/* Each span comes after all that it contains. */
void consider_span(struct step_choice *choice, const struct pass *p, const struct item *span);
/* NULL if the thread has no steps. */
const struct candidate *choose_step(const struct step_choice *choice);
void step_choice_free(struct step_choice *choice);

#endif
