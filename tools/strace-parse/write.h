/* Writes calls, signals and exits as records. */
#ifndef WRITE_H
#define WRITE_H

#include "files.h"
#include "parsers/lib/parser.h"
#include "threads.h"
#include "ties.h"

extern const char *const output_fields[];

#define ARG_FIELDS(X)                                                                              \
	X(ARG_FD, "fd")                                                                            \
	X(ARG_OFFSET, "offset")                                                                    \
	X(ARG_RET, "ret")                                                                          \
	X(ARG_PPID, "ppid")                                                                        \
	X(ARG_STATUS, "status")                                                                    \
	X(ARG_SIGNAL, "signal")                                                                    \
	X(ARG_OTHER_FILE, "other_file")                                                            \
	X(ARG_ACTION, "action")                                                                    \
	X(ARG_ADDRESS, "address")                                                                  \
	X(ARG_SHARED_ADDRESS, "shared_address")                                                    \
	X(ARG_CHILD, "child")                                                                      \
	X(ARG_CPU_TIME, "cpu_time")                                                                \
	X(ARG_NO_DELAY, "no_delay")                                                                \
	X(ARG_LOCAL, "local")

enum arg { ARG_FIELDS(TC_AS_ENUM) ARGS };

struct writer {
	struct tc_tool *tool;
	struct tc_printed arg_keys[ARGS]; /* empty for those that --fields leaves out */
};

struct span {
	struct tc_str name, error, other_file, command;
	int64_t ts, dur, size, result; /* or UNKNOWN */
	enum tc_op op;
	struct access access;
	struct ties ties;
	bool is_unfinished;
};

void init_writer(struct writer *writer, struct tc_tool *tool);
void write_span(const struct writer *writer, struct thread *thread, const struct span *span);
void write_event(const struct writer *writer, struct thread *thread, const struct line *line);

#endif
