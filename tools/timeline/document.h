/*
 * Holds the events until all are known, since their times may have to count from a base:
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
	bool has_times, needs_base;
	int64_t earliest;
};

/* The member `ts`, after a comma. It must come before the event's arguments. */
void put_ts(struct document *document, int64_t ts);
void spill_if_full(struct document *document, struct tc_tool *t);
/* Writes the trace, unless the run has failed. */
void finish_document(struct document *document, struct tc_tool *t);

#endif
