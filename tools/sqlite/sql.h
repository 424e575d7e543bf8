/* Writing SQL. Nothing written here holds a line end, so no text can become a dot-command. */
#ifndef SQL_H
#define SQL_H

#include "shell.h"

/* Rows on their way into one table. Starts as { 0 }; its owner then writes `head`. */
struct batch {
	struct tc_buf head; /* "INSERT INTO name VALUES" */
	struct tc_buf statement;
};

/* Any bytes, as an expression of type TEXT. */
void put_text(struct tc_buf *sql, struct tc_str text);
/* A JSON value, or NULL for an empty one. Arrays and objects are their JSON text. */
void put_value(struct tc_buf *sql, struct tc_str value, struct tc_buf *scratch);
/* A name that has no control characters, quoted. */
void put_identifier(struct tc_buf *sql, struct tc_str name);

/* A row's values go, with commas between them, to the buffer that begin_row returns. */
struct tc_buf *begin_row(struct batch *batch);
void end_row(struct batch *batch, struct shell *shell);
void send_batch(struct batch *batch, struct shell *shell);
void free_batch(struct batch *batch);

#endif
