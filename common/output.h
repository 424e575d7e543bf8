/* Buffered output to stdout, to a file that is replaced whole, or through tc-table. */
#ifndef TC_OUTPUT_H
#define TC_OUTPUT_H

#include "json.h"
#include "number.h"

#include <pipeline.h>

#define TC_FLUSH_SIZE ((size_t)128 << 10)

struct tc_tool;

/* A file that takes the place of another only once it is complete. */
struct tc_replacement {
	int fd;
	char *path, *temporary; /* both NULL if the file is a device or a pipe, written directly */
	bool named;		/* `temporary` exists */
};

/* These return false with errno set. After a successful open, always finish, keeping it or not. */
bool tc_replacement_open(struct tc_replacement *file, const char *path);
bool tc_replacement_finish(struct tc_replacement *file, bool keep);
bool tc_write_all(int fd, struct tc_str bytes);
void tc_widen_pipe(int fd);

struct tc_output {
	struct tc_buf buf; /* append to it, and call tc_end or tc_flush_if_full after each line */
	bool is_ndjson;	   /* a tool with --format sets this to match */
	bool is_terminal, is_pipe;

	int fd;
	bool broken, is_replacing;
	struct tc_replacement file;
	pipeline *table;

	size_t record_start;
	struct tc_printed keys[TC_MAX_FIELDS]; /* ,"name": or nothing if --fields leaves it out */
	uint64_t projection; /* the fields to keep, if --fields reaches into an object */
};

void tc_flush(struct tc_tool *t);
void tc_flush_if_full(struct tc_tool *t);
/*
 * If the output is a terminal, sends it through tc-table with these arguments, which end with NULL.
 * Call it before writing anything.
 */
void tc_show_as_table(struct tc_tool *t, const char *const *arguments);

/* Within common/. */
void tc_flush_most(struct tc_tool *t);
void tc_init_output(struct tc_tool *t);
bool tc_open_output(struct tc_tool *t);
void tc_close_output(struct tc_tool *t);

#endif
