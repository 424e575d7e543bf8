/* Finds the events of a trace in any layout: a line each, an array, or "traceEvents" in an object.
 */
#ifndef READER_H
#define READER_H

#include "tc.h"

struct reader {
	struct tc_tool *tool;
	struct tc_scanner scanner;
	struct tc_buf repaired;
	uint64_t event_lines; /* line ends within the last event, not yet counted */
	bool is_json;	      /* one JSON document, which DFTracer and DataCrumbs do not write */
	bool at_start; /* of a trace, which cat may have joined to another; the caller clears it */
	bool in_wrapper; /* inside the array of "traceEvents" */
};

void reader_start_file(struct reader *reader);
/* The current file's next object; tc_line_number(tool->in) is where it starts. What is broken is
 * skipped. */
bool reader_next(struct reader *reader, struct tc_record *event);
void reader_free(struct reader *reader);

#endif
