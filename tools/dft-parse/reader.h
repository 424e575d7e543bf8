/* Finds a trace's events in any layout: a line each, an array, or "traceEvents" in an object. */
#ifndef READER_H
#define READER_H

#include "envelope.h"
#include "event.h"

/* Starts as { 0 }. */
struct reader {
	struct tc_tool *tool;
	struct tc_scanner scanner;
	struct tc_buf repaired;
	uint64_t event_lines; /* line ends within the last event, not yet counted */
	bool is_quiet;	      /* it leaves warnings to another pass */
	bool is_json;	      /* one JSON document, which DFTracer and DataCrumbs do not write */
	bool at_start; /* of a trace, which cat may have joined to another; the caller clears it */
	bool saw_damage;
	bool in_wrapper; /* inside the array of "traceEvents" */
	/* What stands before or after that array comes with a blank metadata event. */
	bool has_envelope; /* the caller clears it */
	struct envelope envelope;
};

void reader_init(struct reader *reader, struct tc_tool *t);
void reader_start_file(struct reader *reader);
bool reader_next_slowly(struct reader *reader, struct tc_record *event);

/* The current file's next object; the line number is its start's. What is broken is skipped. */
static inline bool reader_next(struct reader *reader, struct tc_record *event)
{
	struct tc_input *const in = reader->tool->in;
	const struct tc_str text = tc_unread(in);

	if (!text.size || *text.at != '\n' || !tc_ok(reader->tool) ||
	    !tc_scan_line(&reader->scanner, (struct tc_str){ text.at + 1, text.size - 1 }, event))
		return reader_next_slowly(reader, event);
	tc_consume(in, 1 + event->text.size, 1 + reader->event_lines);
	reader->event_lines = 0;
	return true;
}

void reader_free(struct reader *reader);

#endif
