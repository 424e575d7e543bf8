/*
 * The rows of a load, kept in a nameless file until the input has ended. By then every column is
 * known, and the database need not stay locked while an earlier stage works.
 */
#ifndef SPOOL_H
#define SPOOL_H

#include "table/lib/names.h"
#include "tc.h"

#include <stdio.h>

enum table { RAW_ENTRIES, SWITCHES, BLOCKED_REASONS, SOURCES, RECORDS, TABLES };

/* Starts as { 0 }. */
struct spool {
	struct tc_tool *tool;
	const char *database; /* the file is beside it */
	FILE *file;
	char *file_buffer;
	struct tc_buf cells;	       /* of the row being written or read */
	struct tc_member_names fields; /* of the table RECORDS, numbered as its cells' columns */
};

/* Makes a hidden file beside `path`, and puts its name in `name`. Gives its descriptor, or -1. */
int create_beside(const char *path, struct tc_buf *name);
/* Fails the run with errno's message. */
bool cannot_write(struct tc_tool *t, const char *path);

bool open_spool(struct spool *spool, struct tc_tool *t, const char *database);
void close_spool(struct spool *spool);

/* A row is any number of cells, each a JSON value, and then end_row. */
void add_cell(struct spool *spool, uint32_t column, struct tc_str value);
void end_row(struct spool *spool, enum table table);

bool rewind_spool(struct spool *spool);
/* Reads the next row into `cells`. False at the end or after a failure. */
bool next_row(struct spool *spool, enum table *table);
/* Takes the first of `cells`; false if there is none. The value is padded. */
bool take_cell(struct tc_str *cells, uint32_t *column, struct tc_str *value);

#endif
