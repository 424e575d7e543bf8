/* Writes calls, signals and exits as records. */
#ifndef WRITE_H
#define WRITE_H

#include "files.h"
#include "parsers/lib/parser.h"
#include "threads.h"

extern const char *const output_fields[];

enum arg { ARG_FD, ARG_OFFSET, ARG_RET, ARG_PPID, ARG_STATUS, ARG_SIGNAL, ARG_OTHER_FILE, ARGS };

struct writer {
	struct tc_tool *tool;
	struct tc_printed arg_keys[ARGS]; /* empty for those that --fields leaves out */
};

struct span {
	struct tc_str name, error, other_file;
	int64_t ts, dur, size, result; /* or UNKNOWN */
	enum tc_op op;
	struct access access;
	bool is_unfinished;
};

void init_writer(struct writer *writer, struct tc_tool *tool);
void write_span(const struct writer *writer, struct thread *thread, const struct span *span);
void write_event(const struct writer *writer, struct thread *thread, const struct line *line);

#endif
