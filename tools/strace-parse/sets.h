/*
 * strace -ff writes PREFIX.TID for each thread. Threads share descriptors and positions, so a set's
 * files are read side by side, in order of time.
 */
#ifndef SETS_H
#define SETS_H

#include "run.h"

struct member {
	const char *path;
	struct tc_str prefix;
	size_t number; /* among the run's files */
	int64_t tid;
	int64_t start; /* the time of its first line, or UNKNOWN */
	bool starts_with_exec, has_time_of_day, is_opened;
};

/* The files that are members of sets. Starts as { 0 }. */
struct sets {
	struct member *members; /* by prefix, then by thread */
	size_t count, capacity;
	size_t *place_of; /* by a file's number: its place in `members` plus 1, or 0 */
};

void find_sets(struct sets *sets, struct tc_tool *t, struct signatures *signatures);
/* If the current file is of a set, reads all of that set unless it has been read. */
bool read_set(struct sets *sets, const struct writer *writer, struct signatures *signatures);
void free_sets(struct sets *sets);

#endif
