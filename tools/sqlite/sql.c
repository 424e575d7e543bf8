#include "sql.h"

bool sql_ok(const struct connection *db, int result)
{
	if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
		return tc_ok(db->tool);
	if (result == SQLITE_NOTADB)
		return tc_fail(
			db->tool,
			"%s is not a SQLite database; name the database first, then any input",
			db->name);
	return tc_fail(db->tool, "%s: %s", db->name, sqlite3_errmsg(db->handle));
}

bool sql_run(const struct connection *db, const char *statements)
{
	return tc_ok(db->tool) &&
	       sql_ok(db, sqlite3_exec(db->handle, statements, NULL, NULL, NULL));
}

sqlite3_stmt *sql_prepare(const struct connection *db, const char *statement)
{
	sqlite3_stmt *prepared = NULL;

	if (tc_ok(db->tool))
		sql_ok(db, sqlite3_prepare_v2(db->handle, statement, -1, &prepared, NULL));
	return prepared;
}

int64_t sql_number(const struct connection *db, const char *query)
{
	sqlite3_stmt *const statement = sql_prepare(db, query);
	const int64_t number = statement && sql_ok(db, sqlite3_step(statement)) ?
				       sqlite3_column_int64(statement, 0) :
				       0;

	sqlite3_finalize(statement);
	return number;
}

void sql_bind_text(const struct connection *db, sqlite3_stmt *statement, int parameter,
		   struct tc_str text)
{
	sql_ok(db, sqlite3_bind_text(statement, parameter, text.size ? text.at : "", (int)text.size,
				     SQLITE_TRANSIENT));
}

static bool is_written_whole(struct tc_str number)
{
	for (size_t i = 1; i < number.size; i++)
		if (!tc_is_digit(number.at[i]))
			return false;
	return true;
}

/* SQLite's reading can differ from strtod's in the last bit, and `ts = 77.184666` must hold. */
static double to_real(const struct connection *db, struct tc_str number)
{
	sqlite3_bind_text(db->to_real, 1, number.at, (int)number.size, SQLITE_STATIC);
	const double real =
		sql_ok(db, sqlite3_step(db->to_real)) ? sqlite3_column_double(db->to_real, 0) : 0;

	sqlite3_reset(db->to_real);
	return real;
}

static int bind_number(const struct connection *db, sqlite3_stmt *statement, int parameter,
		       struct tc_str number)
{
	uint64_t digits;
	tc_wide whole;

	if (tc_parse_digits(number, &digits))
		return sqlite3_bind_int64(statement, parameter, (int64_t)digits);
	if (!is_written_whole(number))
		return sqlite3_bind_double(statement, parameter, to_real(db, number));
	if (tc_parse_wide(number, 0, &whole) && whole >= INT64_MIN && whole <= INT64_MAX)
		return sqlite3_bind_int64(statement, parameter, (int64_t)whole);
	/* As a REAL it would lose digits. */
	return sqlite3_bind_text(statement, parameter, number.at, (int)number.size, SQLITE_STATIC);
}

void sql_bind_json(const struct connection *db, sqlite3_stmt *statement, int parameter,
		   struct tc_str value, struct tc_buf *scratch)
{
	const enum tc_type type = tc_type_of(value);

	if (type == TC_NULL) {
		sql_ok(db, sqlite3_bind_null(statement, parameter));
	} else if (type == TC_BOOL) {
		sql_ok(db, sqlite3_bind_int(statement, parameter, value.at[0] == 't'));
	} else if (type == TC_NUMBER) {
		sql_ok(db, bind_number(db, statement, parameter, value));
	} else {
		const struct tc_str text = tc_to_text(value, scratch);

		sql_ok(db, sqlite3_bind_text(statement, parameter, text.at, (int)text.size,
					     text.at == scratch->at ? SQLITE_TRANSIENT :
								      SQLITE_STATIC));
	}
}

void sql_step(const struct connection *db, sqlite3_stmt *statement)
{
	if (!tc_ok(db->tool))
		return;
	sql_ok(db, sqlite3_step(statement));
	sqlite3_reset(statement);
	sqlite3_clear_bindings(statement);
}
