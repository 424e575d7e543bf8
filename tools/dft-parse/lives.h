/*
 * Follows each process of DFTracer from its `start` to its `end`. One that only samples counters,
 * as a node's service does, is no part of the run, so a start waits for its process's first call.
 */
#ifndef LIVES_H
#define LIVES_H

#include "writer.h"

/* Starts as { 0 }, with the first two set. */
struct lives {
	struct writer *writer;
	struct job *job;

	struct life {
		struct tc_buf held; /* the text of its start, until that is written */
		struct event start;
		bool has_start;
	} * all; /* by process */
	size_t capacity;
	struct tc_scanner scanner;
};

/* For a span or an aggregate that is about to be written. True if it is held back instead. */
bool lives_see_slowly(struct lives *lives, struct event *event);

static inline bool lives_see(struct lives *lives, const struct process *process,
			     struct event *event)
{
	return TC_UNLIKELY(!process->is_at_work || event->dur <= 0) &&
	       lives_see_slowly(lives, event);
}

/* Writes the starts that are still held, and warns of processes that never end. */
void lives_end_file(struct lives *lives);
void lives_free(struct lives *lives);

#endif
