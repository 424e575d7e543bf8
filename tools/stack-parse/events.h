/* perf's events. The weights of different ones do not add up, so only one is read of each file. */
#ifndef EVENTS_H
#define EVENTS_H

#include "parsers/lib/event.h"
#include "parsers/lib/parser.h"

/* Starts as { 0 }. */
struct events {
	const char *wanted;    /* NULL for the first that occurs */
	struct tc_buf current; /* without `wanted`, the name of the one that is read */
	bool has_current;
	struct tc_intern seen; /* their names */
	uint64_t kept, left_out;
};

bool is_current(const struct events *events, struct tc_str event);
/* Counts a sample of this event, and tells whether it is to be read. */
bool choose_event(struct events *events, struct tc_str event);
/* After the last file: says which events were left out. */
void report_events(struct tc_tool *t, const struct events *events);

#endif
