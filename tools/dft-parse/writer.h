/* Writes an event as a record of the suite. */
#ifndef WRITER_H
#define WRITER_H

#include "devices.h"
#include "io.h"

extern const char *const output_fields[];

struct writer {
	struct tc_tool *tool;
	struct metadata *metadata;
	struct preview *preview;
	struct tc_calls calls;
	struct devices devices;
	bool apart;		    /* the option of that name */
	struct tc_buf part, source; /* of the current file, as JSON */
	struct tc_list kept_args;   /* as JSON keys, if --fields names only some */
	uint64_t unresolved;	    /* uses of a hash that had no name */
};

void writer_init(struct writer *writer);
void writer_start_file(struct writer *writer);
/* Whether --fields keeps that label. */
bool writes_label(const struct writer *writer, enum label label);
void write_event(struct writer *writer, const struct event *event);
void writer_free(struct writer *writer);

#endif
