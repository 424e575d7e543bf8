/*
 * Holds begins and ends, and gives them back in the order of their times. If the file's order
 * already pairs all the events of a lane, they keep that order, even where pairs overlap.
 */
#ifndef BACKLOG_H
#define BACKLOG_H

#include "event.h"

/* Starts as { 0 }. */
struct backlog {
	struct tc_buf texts;
	struct backlog_entry *entries;
	size_t count, capacity, given;
	TC_MAP(struct backlog_lane) lanes;
	struct tc_scanner scanner;
	struct tc_record record;
};

/* `lane` is the same for events that may pair. */
void backlog_add(struct backlog *backlog, const struct event *event, struct tc_str lane);
/*
 * Call after the last add. The event is valid until the next call. At the end it returns false, and
 * the backlog is empty.
 */
bool backlog_next(struct backlog *backlog, struct event *event);
void backlog_free(struct backlog *backlog);

#endif
