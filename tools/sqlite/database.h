/* The database file: its schema, and one transaction that is kept whole or not at all. */
#ifndef DATABASE_H
#define DATABASE_H

#include "shell.h"

enum if_loaded { REFUSE, APPEND, REPLACE };

/* Starts as { 0 }. */
struct database {
	struct shell shell;
	const char *path;
	bool is_new;
	int draft_fd; /* a new database grows in this nameless file */
};

/* Starts the transaction and makes the tables. Whatever it returns, end with close_database. */
bool open_database(struct database *db, struct tc_tool *t, const char *path, enum if_loaded choice);
/* Commits, unless the run has failed. */
void close_database(struct database *db, struct tc_tool *t);

#endif
