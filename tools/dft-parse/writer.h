/* Writes an event as a record of the suite. */
#ifndef WRITER_H
#define WRITER_H

#include "io.h"
#include "metadata.h"

extern const char *const output_fields[];

struct writer {
	struct tc_tool *tool;
	struct metadata *metadata;
	struct calls calls;
	uint64_t unresolved; /* uses of a hash that had no name */
};

void write_event(struct writer *writer, const struct event *event);

#endif
