/* The records and the legacy lines. */
#ifndef WRITE_H
#define WRITE_H

#include "line.h"
#include "parsers/lib/parser.h"

extern const char *const field_names[];

struct interval {
	int64_t dur, cpu_time;
	bool unfinished;
};

/* `object` is the address's number, from 0. */
void write_event(struct tc_tool *t, const struct line *line, uint32_t object, int64_t bucket,
		 int64_t delta);
void write_span(struct tc_tool *t, const struct line *request, uint32_t object,
		const struct interval *interval);
/* An empty bucket, `width` nanoseconds wide, on the thread of the line that follows it. */
void write_nop(struct tc_tool *t, const struct line *next, int64_t bucket, int64_t width);
void write_legacy(struct tc_tool *t, const struct line *line, int64_t bucket);
void write_legacy_nop(struct tc_tool *t, int64_t bucket);

#endif
