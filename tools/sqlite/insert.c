#include "insert.h"

#include "spool.h"

/* What every version of SQLite allows in a statement. */
#define MOST_PARAMETERS 999
#define MOST_ROWS 64

/* Comes before the cells of a row that waits. */
struct waiting_row {
	int64_t id;
	size_t size;
};

static sqlite3_stmt *prepare(const struct inserter *in, struct tc_str head, uint32_t rows)
{
	struct tc_buf sql = { 0 };

	tc_put(&sql, head);
	for (uint32_t row = 0; in->columns && row < rows; row++) {
		tc_put(&sql, row ? TC_STR(",(?") : TC_STR("(?"));
		for (uint32_t column = 1; column < in->columns; column++)
			TC_PUT(&sql, ",?");
		TC_PUT(&sql, ")");
	}
	sqlite3_stmt *const statement = sql_prepare(in->db, tc_terminated(&sql));

	tc_buf_free(&sql);
	return statement;
}

void start_inserts(struct inserter *in, const struct connection *db, struct tc_str head,
		   uint32_t columns)
{
	const uint32_t rows = columns ? TC_MIN(MOST_PARAMETERS / columns, MOST_ROWS) : 1;

	*in = (struct inserter){ .db = db, .columns = columns, .batch_rows = TC_MAX(rows, 1) };
	in->one = prepare(in, head, 1);
	in->many = prepare(in, head, in->batch_rows);
}

void insert_waiting(struct inserter *in)
{
	const bool is_batch = in->waiting_rows == in->batch_rows;
	sqlite3_stmt *const statement = is_batch ? in->many : in->one;
	const char *at = in->waiting.at;

	for (uint32_t i = 0; i < in->waiting_rows && tc_ok(in->db->tool); i++) {
		const int first = 1 + (int)(is_batch ? i * in->columns : 0);
		struct waiting_row row;
		uint32_t column;

		memcpy(&row, at, sizeof(row));
		struct tc_str cells = { at + sizeof(row), row.size }, value;

		at = cells.at + cells.size;
		if (row.id)
			sqlite3_bind_int64(statement, first, row.id);
		while (take_cell(&cells, &column, &value))
			sql_bind_json(in->db, statement, first + (int)column, value, &in->scratch);
		if (!is_batch || i + 1 == in->waiting_rows)
			sql_step(in->db, statement);
	}
	in->waiting.size = in->waiting_rows = 0;
}

void insert_row(struct inserter *in, int64_t id, struct tc_str cells)
{
	const struct waiting_row row = { id, cells.size };

	tc_put(&in->waiting, TC_BYTES(row));
	tc_put(&in->waiting, cells);
	if (++in->waiting_rows == in->batch_rows || in->waiting.size >= TC_FLUSH_SIZE)
		insert_waiting(in);
}

void finish_inserts(struct inserter *in)
{
	insert_waiting(in);
	sqlite3_finalize(in->one);
	sqlite3_finalize(in->many);
	tc_buf_free(&in->waiting);
	tc_buf_free(&in->scratch);
}
