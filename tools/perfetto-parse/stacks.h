/* The begins of track events and frames that wait for their ends: a stack for each key. */
#ifndef STACKS_H
#define STACKS_H

#include "parsers/lib/markers.h"

/* Its texts are padded. */
struct begin {
	struct tc_moment start;
	uint32_t track, cat; /* numbers */
	uint64_t pair;	     /* see pairs.h */
	struct tc_str name, details;
	/* Set by push_begin. */
	uint32_t depth;
	struct tc_str outermost_name;
};

/* Starts as { 0 }. */
struct stacks {
	struct tc_keyed open; /* the newest first */
	struct slot *slots;   /* by node */
	size_t capacity;
	uint32_t emptied; /* how many lists pop_any_begin has finished */
};

void push_begin(struct stacks *stacks, struct tc_str key, struct begin begin);
/* Takes the newest with that name, or else the newest; NULL if none. Valid until the next push. */
const struct begin *pop_begin(struct stacks *stacks, struct tc_str key, struct tc_str name);
/* Takes the begin whose `pair` is this; NULL if none. */
const struct begin *pop_pair(struct stacks *stacks, struct tc_str key, uint64_t pair);
/* For the end of the trace: takes them all, one at a time, and inner before outer. */
const struct begin *pop_any_begin(struct stacks *stacks);
void free_stacks(struct stacks *stacks);

#endif
