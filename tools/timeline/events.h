/* Writes records as the events of a Chrome trace. */
#ifndef EVENTS_H
#define EVENTS_H

#include "document.h"
#include "selftime/lib/interval.h"
#include "tracks.h"

struct events {
	struct tc_tool *tool;
	struct tracks tracks;
	tc_field name, cat, args, file, count, size, stack, ph, id;
	tc_field marker_phase, marker_name, marker_value;
	uint64_t
		shown_elsewhere; /* a TC_BIT for each field that is not to be among the arguments */
	uint64_t nesting;	 /* and for each that tc-hierarchy reads or adds */
	int64_t asyncs;
	struct document document;
};

void start_events(struct events *events, struct tc_tool *t);
void write_record(struct events *events, const struct tc_record *record, struct tc_interval time);
/* Writes the trace, unless the run has failed. */
void finish_events(struct events *events);

#endif
