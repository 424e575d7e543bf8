/* The fields of our records, and the parts that all of them have. */
#ifndef WRITE_H
#define WRITE_H

#include "log.h"

#define FIELDS(X)                                                                                  \
	X(KIND, "kind")                                                                            \
	X(NAME, "name")                                                                            \
	X(CAT, "cat")                                                                              \
	X(PID, "pid")                                                                              \
	X(TID, "tid")                                                                              \
	X(TS, "ts")                                                                                \
	X(DUR, "dur")                                                                              \
	X(COUNT, "count")                                                                          \
	X(HOST, "host")                                                                            \
	X(SOURCE, "source")                                                                        \
	X(RANK, "rank")                                                                            \
	X(FILE_NAME, "file")                                                                       \
	X(OP, "op")                                                                                \
	X(SIZE, "size")                                                                            \
	X(ARGS, "args")

enum { FIELDS(TC_AS_ENUM) };

/* Starts a record of the current module. `kind` and `name` are JSON; a span's kind is empty. */
void begin_record(struct log *log, struct tc_str kind, struct tc_str name,
		  const struct subject *subject);

/* Starts `args`, and gives what end_record needs. Members are then written to the output. */
size_t begin_args(struct log *log);
void end_record(struct log *log, size_t args);

/* A negative number is unknown, and these leave it out. */
static inline void put_known(struct log *log, uint32_t field, int64_t number)
{
	if (number >= 0)
		tc_key_int(&log->tool->out, field, number);
}

void put_arg(struct log *log, const char *key, int64_t number);
void put_time_arg(struct log *log, const char *key, int64_t ns);
/* `count` integers of a record, as an array. */
void put_array_arg(struct log *log, const char *key, const char *integers, size_t count);

#endif
