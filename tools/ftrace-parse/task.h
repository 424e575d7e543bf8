/* What each task has open. */
#ifndef TASK_H
#define TASK_H

#include "line.h"
#include "parsers/lib/markers.h"

/* A short text that outlives its line. Starts as { 0 }, which is unknown. */
struct name {
	char bytes[MAX_COMM + TC_PAD];
	uint8_t size;
	bool is_known;
};

static inline void set_name(struct name *name, struct tc_str text)
{
	name->is_known = text.at != NULL;
	name->size = (uint8_t)TC_MIN(text.size, MAX_COMM);
	if (text.at && text.at != name->bytes)
		memcpy(name->bytes, text.at, MAX_COMM);
}

static inline struct tc_str name_text(const struct name *name)
{
	return (struct tc_str){ name->is_known ? name->bytes : NULL, name->size };
}

/* One call, which may be logged twice: by its number and by its name. */
struct syscall {
	bool is_open, has_number, has_name, wrote_marker;
	struct tc_moment start;
	int64_t cpu, number, command;
	size_t name_size, file_size;
	struct tc_buf text; /* its name, its file and its args */
};

/* function_graph's calls; calls.c has the details. */
struct calls {
	struct frame *open; /* outermost first */
	size_t count, capacity;
	size_t placed; /* how many of them have their final start */
	struct tc_buf open_text;

	struct call *ended; /* but not yet placed; children first */
	size_t ended_count, ended_capacity;
	struct tc_buf ended_text;

	int64_t cursor; /* nothing more may be placed before this */
	int64_t last_ts;
	uint32_t order;	  /* the calls of no length since the last pause between calls */
	int64_t pid, tid; /* as they were when the outermost began, so that all nest */
};

struct task {
	int64_t pid, tid;
	struct name comm;
	uint64_t epoch;
	struct tc_slices slices;
	struct syscall syscall;
	struct calls calls;
};

/* The level of the line that would go on from a task's open calls. */
int64_t next_level(const struct calls *calls);

#endif
