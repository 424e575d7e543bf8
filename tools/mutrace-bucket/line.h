/* One line of a lock log, and what its codes mean. */
#ifndef LINE_H
#define LINE_H

#include "buf.h"

#define NO_WALL_TIME (-1)

struct line {
	int64_t tid;
	int64_t cpu_time, wall_time; /* nanoseconds; the five-field layout has NO_WALL_TIME */
	int64_t type, event;
	struct tc_str address; /* padded */
};

enum object_type { MUTEX = 1, CONDVAR, RWLOCK };

enum action {
	OTHER,
	LOCK,
	TRY, /* may have failed or timed out: the log does not say */
	UNLOCK,
};

struct meaning {
	struct tc_str name; /* a JSON string; empty for an unknown code */
	enum object_type type;
	enum action action;
	bool is_shared;
};

/* Reads padded text, which is `unterminated` if no newline followed. Gives NULL, or the fault. */
const char *parse_line(struct tc_str text, bool unterminated, struct line *line);
const struct meaning *meaning_of(int64_t event);

/* The wall clock, where the log has it. */
static inline int64_t timestamp_of(const struct line *line)
{
	return line->wall_time == NO_WALL_TIME ? line->cpu_time : line->wall_time;
}

#endif
