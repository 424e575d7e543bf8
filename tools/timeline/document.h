/*
 * Holds the events until all times are known, since those may have to count from a base:
 * Perfetto drops what lies before 0, and reads times as doubles.
 */
#ifndef DOCUMENT_H
#define DOCUMENT_H

#include "memory/lib/spill.h"
#include "tc.h"

/* Starts as { 0 }. */
struct document {
	struct tc_buf events; /* append here; each starts with a comma and a newline */
	struct tc_spill spill;
	bool has_times, needs_base, is_started, has_written;
	int64_t earliest;
	tc_wide base; /* 0 until it is started */
};

/* The member `ts`, after a comma. It must come before the event's arguments. */
void put_ts(struct document *document, int64_t ts);
void pass_on_if_full(struct document *document, struct tc_tool *t);
/* Announces the `ts` of an event that comes after the start. */
void note_time(struct document *document, int64_t ts);
/* Writes the events so far. Later ones need not be held. */
void start_document(struct document *document, struct tc_tool *t);
/* Writes the rest of the trace, unless the run has failed. */
void finish_document(struct document *document, struct tc_tool *t);

#endif
