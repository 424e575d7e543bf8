#include "columns.h"

#include "rows.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>

#define LONGEST_NAME 200
/* No field's column can have this name, since control characters are spelt out. */
#define PLACEHOLDER "\"\001\""

struct columns {
	struct tc_intern names, fields; /* a column has the same number in both */
	struct tc_intern taken;		/* the names in lower case, as SQLite compares them */
	struct tc_buf name, folded;
};

/* Gives the field the column c->name, unless that is taken. */
static bool claim_name(struct columns *c, struct tc_str field)
{
	const uint32_t known = c->taken.count;

	c->folded.size = 0;
	for (size_t i = 0; i < c->name.size; i++)
		tc_put_char(&c->folded, (char)tolower((uint8_t)c->name.at[i]));
	if (tc_intern(&c->taken, tc_content(&c->folded)) != known)
		return false;
	if (tc_intern(&c->fields, field) == c->names.count)
		tc_intern(&c->names, tc_content(&c->name));
	return true;
}

static void name_column(struct columns *c, struct tc_str field)
{
	c->name.size = 0;
	tc_put_printable(&c->name, (struct tc_str){ field.at, TC_MIN(field.size, LONGEST_NAME) });
	if (!field.size)
		TC_PUT(&c->name, "_");
	const size_t stem = c->name.size;

	for (uint32_t suffix = 2; !claim_name(c, field); suffix++) {
		c->name.size = stem;
		tc_putf(&c->name, "_%" PRIu32, suffix);
	}
}

static struct tc_str text_of(sqlite3_stmt *query, int column)
{
	const char *const text = (const char *)sqlite3_column_text(query, column);

	return (struct tc_str){ text, (size_t)sqlite3_column_bytes(query, column) };
}

static void read_columns(const struct connection *db, struct columns *c)
{
	sqlite3_stmt *const query = sql_prepare(
		db, "SELECT name, coalesce(field, name) FROM pragma_table_info('records') "
		    "LEFT JOIN renamed_fields ON column_name = name ORDER BY cid");

	while (query && sqlite3_step(query) == SQLITE_ROW) {
		c->name.size = 0;
		tc_put(&c->name, text_of(query, 0));
		claim_name(c, text_of(query, 1));
	}
	sql_ok(db, sqlite3_finalize(query));
}

static void put_quoted_name(struct tc_buf *sql, struct tc_str name)
{
	tc_put_char(sql, '"');
	for (size_t i = 0; i < name.size; i++) {
		if (name.at[i] == '"')
			tc_put_char(sql, '"');
		tc_put_char(sql, name.at[i]);
	}
	tc_put_char(sql, '"');
}

static void run_with(const struct connection *db, const char *sql, struct tc_str first,
		     struct tc_str second)
{
	sqlite3_stmt *const statement = sql_prepare(db, sql);

	if (!statement)
		return;
	sql_bind_text(db, statement, 1, first);
	sql_bind_text(db, statement, 2, second);
	sql_step(db, statement);
	sqlite3_finalize(statement);
}

/*
 * ALTER TABLE adds one column and then parses the whole table again, which takes seconds for a
 * thousand. So it adds a placeholder, and the list takes its place in the table's definition.
 * A new schema_version then makes SQLite read that again; writable_schema = RESET needs 3.37.
 */
static void alter_table(const struct connection *db, struct tc_str list)
{
	struct tc_buf reload = { 0 };

	sql_run(db, "ALTER TABLE records ADD COLUMN " PLACEHOLDER "; PRAGMA writable_schema = ON");
	run_with(db,
		 "UPDATE sqlite_master SET sql = replace(sql, ?, ?) "
		 "WHERE type = 'table' AND name = 'records' COLLATE NOCASE",
		 TC_STR(PLACEHOLDER), list);
	tc_putf(&reload, "PRAGMA schema_version = %" PRId64 "; PRAGMA writable_schema = OFF",
		sql_number(db, "PRAGMA schema_version") + 1);
	sql_run(db, tc_terminated(&reload));
	tc_buf_free(&reload);
}

static void add_columns(const struct connection *db, struct columns *c,
			const struct tc_intern *fields)
{
	struct tc_buf list = { 0 };

	for (uint32_t i = 0; i < fields->count; i++) {
		const struct tc_str field = tc_interned(fields, i);

		if (tc_intern_find(&c->fields, field) != TC_NONE)
			continue;
		name_column(c, field);
		tc_put(&list, list.size ? TC_STR(", ") : TC_STR(""));
		put_quoted_name(&list, tc_content(&c->name));
		if (!tc_equal(field, tc_content(&c->name)))
			run_with(db, "INSERT INTO renamed_fields VALUES(?, ?)",
				 tc_content(&c->name), field);
	}
	if (c->taken.count > MOST_COLUMNS)
		tc_fail(db->tool, "%s would have " TOO_MANY_COLUMNS, db->name);
	if (list.size)
		alter_table(db, tc_content(&list));
	tc_buf_free(&list);
}

static void start_records(struct inserter *in, const struct connection *db, const struct columns *c,
			  const struct tc_intern *fields)
{
	struct tc_buf sql = { 0 };

	for (uint32_t i = 0; i < fields->count; i++) {
		const uint32_t column = tc_intern_find(&c->fields, tc_interned(fields, i));

		assert(column < c->names.count);
		tc_put(&sql, i ? TC_STR(",") : TC_STR("INSERT INTO records("));
		put_quoted_name(&sql, tc_interned(&c->names, column));
	}
	tc_put(&sql,
	       fields->count ? TC_STR(") VALUES") : TC_STR("INSERT INTO records DEFAULT VALUES"));
	start_inserts(in, db, tc_content(&sql), fields->count);
	tc_buf_free(&sql);
}

void prepare_columns(struct inserter *in, const struct connection *db,
		     const struct tc_intern *fields)
{
	struct columns c = { 0 };

	read_columns(db, &c);
	add_columns(db, &c, fields);
	start_records(in, db, &c, fields);
	tc_intern_free(&c.names);
	tc_intern_free(&c.fields);
	tc_intern_free(&c.taken);
	tc_buf_free(&c.name);
	tc_buf_free(&c.folded);
}
