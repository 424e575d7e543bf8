/* Which of a thread's spans is its step: the same work, done again. */
#ifndef STEP_CHOICE_H
#define STEP_CHOICE_H

#include "topic.h"

/* The spans of one function at one depth, which may be the thread's steps. */
struct candidate {
	uint32_t function, depth;
	int64_t count;
	int64_t repeats; /* spans that make the same calls as one of the two before them */
	tc_wide time, repeated_time;
	uint64_t last_calls[2]; /* what the last two called: a bit for each function, modulo 64 */
};

/* What a function's name says about its being a step. */
enum mark { NOT_KNOWN, NO_STEP, UNMARKED, MARKED };

/* Starts as { 0 }. */
struct step_choice {
	TC_MAP(enum mark) marks; /* by cat and family */

	/* Of the current thread. */
	TC_MAP(struct candidate) candidates; /* of the spans that are marked or have children */
	uint64_t *calls; /* by depth: the functions called so far within the open span above */
	struct own_function {
		enum mark mark;
		uint32_t latest; /* the number of its latest candidate, plus 1 */
	} * functions;
	size_t calls_capacity, function_capacity;
	tc_wide traced; /* the self time of all the thread's spans */
};

/* Each span comes after all that it contains. */
void consider_span(struct step_choice *choice, const struct pass *p, const struct item *span);
/* NULL if the thread has no steps. */
const struct candidate *choose_step(const struct step_choice *choice);
void forget_thread(struct step_choice *choice);
void step_choice_free(struct step_choice *choice);

#endif
