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
	tc_field_set shown_elsewhere; /* the fields to leave out of the arguments */
	tc_field_set nesting;	      /* those that tc-hierarchy reads or adds */
	int64_t asyncs;
	struct document document;
};

void start_events(struct events *events, struct tc_tool *t);
void write_record(struct events *events, const struct tc_record *record, struct tc_interval time);
/* Writes the trace, unless the run has failed. */
void finish_events(struct events *events);

#endif
