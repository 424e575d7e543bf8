/* A conversation with the sqlite3 program. */
#ifndef SHELL_H
#define SHELL_H

#include "tc.h"

/* Starts as { 0 }. */
struct shell {
	struct tc_tool *tool;
	const char *name; /* of the database, for messages */
	pipeline *process;
	int to, from;
	struct tc_buf reply;
};

/* `path` must be absolute, so that sqlite3 cannot take it for an option or a URI. */
bool start_shell(struct shell *shell, struct tc_tool *t, const char *path, const char *name);
/* Sends whole statements that give no rows, each on a line. Their failure may show only later. */
bool tell(struct shell *shell, struct tc_str sql);
/* Sends statements and waits until they have run. Their rows are then in `reply`, terminated. */
bool ask(struct shell *shell, const char *sql);
/* What was not committed is rolled back. */
void stop_shell(struct shell *shell);

#endif
