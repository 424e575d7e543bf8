/* Joins Chrome's begin and end events: B/E on a thread, b/e and S/F by their id. */
#ifndef PAIRS_H
#define PAIRS_H

#include "backlog.h"
#include "lane.h"

/* Starts as { 0 }, with halves.writer set. */
struct pairs {
	struct halves halves;
	struct backlog backlog;
	struct paired_thread *threads;
	size_t threads_capacity;
	TC_MAP(struct timed_lane) id_lanes;
	struct tc_buf key;
	bool across_processes; /* the last round, for async ends that found no begin in their own */
	uint64_t too_late;     /* events that came after a later one of their lane */
};

/* Takes a begin or an end. One that `must_wait` is held until the file's end, and sorted. */
void pairs_add(struct pairs *pairs, struct event *event, bool must_wait);
/* Takes a complete event that never ended, and treats it as a begin that no end can close. */
void pairs_add_endless(struct pairs *pairs, struct event *span);
/* Notes a complete event, since a call within it that lost its end stops with it. */
void pairs_see_span(struct pairs *pairs, const struct event *span);
/* At a file's end: writes all that is left. */
void pairs_finish(struct pairs *pairs);
void pairs_free(struct pairs *pairs);

#endif
