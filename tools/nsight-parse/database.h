/* The current file as a database that is not trusted: only its stored columns are ever read. */
#ifndef DATABASE_H
#define DATABASE_H

#include "memory/lib/spill.h"
#include "parsers/lib/parser.h"

#include <sqlite3.h>

struct database {
	struct tc_tool *tool;
	sqlite3 *db;
	int fd;		      /* of a file that is read in place; or -1 */
	struct tc_spill copy; /* of one that is packed or piped */
	int64_t size;
};

/* False for an empty file too. Whatever it returns, end with close_database. */
bool open_database(struct database *d, struct tc_tool *t);
void close_database(struct database *d);

/*
 * Selects `columns`, which have blanks between them, and then `rest`. A column that the table lacks
 * is NULL if it starts with '?', and else a failure. Gives NULL if there is no such table.
 */
sqlite3_stmt *select_from(struct database *d, const char *table, const char *columns,
			  const char *rest);
/* False at the end, after a failure, or if `rows` is NULL. */
bool next_row(struct database *d, sqlite3_stmt *rows);

/* Valid until the next row. */
static inline struct tc_str text_at(sqlite3_stmt *row, int column)
{
	const char *const text = (const char *)sqlite3_column_text(row, column);

	return (struct tc_str){ text ? text : "", (size_t)sqlite3_column_bytes(row, column) };
}

#endif
