/* Kernel events that the trace describes itself. A description may follow its events. */
#ifndef GENERIC_EVENTS_H
#define GENERIC_EVENTS_H

#include "intern.h"
#include "message.h"

#define FIRST_DESCRIBED_ID 65536

struct trace;

/* Starts as { 0 }. */
struct generic_events {
	/* By an event's id, and a field's number or 0 for the event itself. */
	TC_MAP(struct generic_name) names;
};

void read_event_descriptors(struct trace *trace, const struct message *bundle);
void free_generic_events(struct generic_events *events);

#endif
