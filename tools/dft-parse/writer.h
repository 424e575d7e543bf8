/* Writes an event as a record of the suite. */
#ifndef WRITER_H
#define WRITER_H

#include "arguments.h"
#include "io.h"
#include "origin.h"

extern const char *const output_fields[];

/* Starts as { 0 }. */
struct writer {
	struct tc_tool *tool;
	struct metadata *metadata;
	struct devices devices;
	struct origins origins;
	struct tc_calls calls;
	struct tc_intern kept_args;
};

void writer_init(struct writer *writer, struct metadata *metadata, struct preview *preview,
		 struct job *job);
void writer_start_file(struct writer *writer);
void write_event(struct writer *writer, const struct event *event);
void writer_free(struct writer *writer);

#endif
