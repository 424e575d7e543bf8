/* Calls to SQLite. An error fails the run, and after a failure they do nothing. */
#ifndef SQL_H
#define SQL_H

#include "tc.h"

#include <sqlite3.h>

struct connection {
	struct tc_tool *tool;
	const char *name; /* of the database, for messages */
	sqlite3 *handle;
	sqlite3_stmt *to_real; /* "SELECT ?" */
};

/* Whether `result` is no error, and the run has not failed. */
bool sql_ok(const struct connection *db, int result);
bool sql_run(const struct connection *db, const char *statements);
/* The first value that a query gives; 0 if there is none. */
int64_t sql_number(const struct connection *db, const char *query);
/* NULL after a failure. The caller finalizes it. */
sqlite3_stmt *sql_prepare(const struct connection *db, const char *statement);

/* Parameters are numbered from 1. */
void sql_bind_text(const struct connection *db, sqlite3_stmt *statement, int parameter,
		   struct tc_str text);
/* A padded JSON value, which must last until sql_step. Arrays and objects are their JSON text. */
void sql_bind_json(const struct connection *db, sqlite3_stmt *statement, int parameter,
		   struct tc_str value, struct tc_buf *scratch);
/* Runs a statement that gives no rows, and leaves its parameters NULL for the next time. */
void sql_step(const struct connection *db, sqlite3_stmt *statement);

#endif
