/* Adds rows to a table, many with each statement, since starting one costs more than a row. */
#ifndef INSERT_H
#define INSERT_H

#include "sql.h"

struct inserter {
	const struct connection *db;
	sqlite3_stmt *one, *many;
	uint32_t columns, batch_rows, waiting_rows;
	struct tc_buf waiting, scratch;
};

/* `head` is an INSERT up to its list of values. Whatever happens, end with finish_inserts. */
void start_inserts(struct inserter *in, const struct connection *db, struct tc_str head,
		   uint32_t columns);
/* `cells` are a row of the spool. An `id` other than 0 goes in the first column. */
void insert_row(struct inserter *in, int64_t id, struct tc_str cells);
void insert_waiting(struct inserter *in);
void finish_inserts(struct inserter *in);

#endif
