/* Writes an event as a record of the suite. */
#ifndef WRITER_H
#define WRITER_H

#include "io.h"
#include "preview.h"

extern const char *const output_fields[];

struct writer {
	struct tc_tool *tool;
	struct metadata *metadata;
	struct preview *preview;
	struct calls calls;
	uint64_t unresolved; /* uses of a hash that had no name */
};

/* Whether --fields keeps that label. */
bool writes_label(const struct writer *writer, enum label label);
void write_event(struct writer *writer, const struct event *event);

#endif
