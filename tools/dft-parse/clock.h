/* Turns the times that an event was written with into its place in time. */
#ifndef CLOCK_H
#define CLOCK_H

#include "preview.h"

/* Starts as { 0 }, with the first three set. */
struct clock {
	struct tc_tool *tool;
	struct preview *preview;
	int32_t given_dur_unit; /* by --dur-unit, or -1 */

	/* Of the current file. */
	int32_t dur_unit; /* or -1 for that of ts */
	struct unit_evidence evidence;
	/* Of the current trace. */
	int64_t base, first_time;
	/* Of the current event. */
	bool is_start_as_written;
};

void clock_start_file(struct clock *clock);
void clock_start_trace(struct clock *clock, bool has_envelope);
/* Fails if what came through a pipe has shown that its times were read wrongly. */
void clock_check(struct clock *clock);

/* These give false for an event that is lost. */
/* Sets `start`, and `lost_time`. */
bool clock_read_start(struct clock *clock, struct event *event);
/* Sets a complete event's `dur`, or finds that it is `unfinished`; then the dur is 0, or -1 if it
 * never ended. */
bool clock_read_span(struct clock *clock, struct event *span);
/* Sets `dur` to `calls` times a field. */
bool clock_read_total(struct clock *clock, struct event *event, tc_field field, int64_t calls);

#endif
