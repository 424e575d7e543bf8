#include "database.h"

#include "intern.h"
#include "vfs.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#define HEADER_SIZE 100
#define LONGEST_VALUE (16 << 20)

/* SQLite's own message may quote the file. */
static bool check(struct database *d, int status)
{
	if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
		return true;
	return tc_tell(&d->tool->log, tc_in_file(d->tool->in, TC_FAILURE),
		       "the export cannot be read (%s); export it again", sqlite3_errstr(status));
}

static bool open_in_place(struct database *d)
{
	const struct tc_input *const in = d->tool->in;
	char magic[sizeof(TC_SQLITE_MAGIC)];
	struct stat info;

	if (tc_file_is_live(in) || strcmp(tc_file_name(in), "stdin") == 0)
		return false;
	d->fd = open(tc_file_name(in), O_RDONLY | O_CLOEXEC);
	if (d->fd < 0 || pread(d->fd, magic, sizeof(magic), 0) != sizeof(magic) ||
	    memcmp(magic, TC_SQLITE_MAGIC, sizeof(magic)) != 0 || fstat(d->fd, &info) != 0)
		return false;
	d->size = info.st_size;
	return true;
}

static bool make_copy(struct database *d)
{
	struct tc_input *const in = d->tool->in;

	for (struct tc_str bytes; (bytes = tc_peek(in, 1)).size; tc_consume(in, bytes.size, 0))
		if (!tc_spill_write(&d->copy, d->copy.size, bytes))
			return tc_fail_to_write(&d->tool->log, "%s", d->copy.failure.at);
	d->size = d->copy.size;
	return tc_ok(d->tool);
}

static int64_t big_endian(const char *at, size_t size)
{
	int64_t number = 0;

	for (size_t i = 0; i < size; i++)
		number = number << 8 | (uint8_t)at[i];
	return number;
}

/* SQLite would take the missing end of a last page for zeros. */
static int64_t promised_size(struct tc_str start)
{
	if (start.size < HEADER_SIZE)
		return HEADER_SIZE;
	const int64_t page_size = big_endian(start.at + 16, 2);

	return (page_size == 1 ? 65536 : page_size) * big_endian(start.at + 28, 4);
}

bool open_database(struct database *d, struct tc_tool *t)
{
	const struct tc_str start = tc_peek(t->in, HEADER_SIZE);

	*d = (struct database){ .tool = t, .fd = -1 };
	if (!start.size)
		return false;
	if (!tc_starts(start, TC_STR(TC_SQLITE_MAGIC)))
		return tc_wrong_format(t->in);
	const int64_t promised = promised_size(start);

	if (!open_in_place(d) && !make_copy(d))
		return false;
	if (d->size < promised)
		return tc_tell(&t->log, tc_in_file(t->in, TC_FAILURE),
			       "the export is cut: it has %" PRId64 " of its %" PRId64 " bytes",
			       d->size, promised);
	if (!check(d, open_descriptor(d->copy.is_open ? d->copy.fd : d->fd, &d->db)))
		return false;
	sqlite3_limit(d->db, SQLITE_LIMIT_LENGTH, LONGEST_VALUE);
	return check(d, sqlite3_exec(d->db, "PRAGMA cell_size_check = ON", NULL, NULL, NULL));
}

void close_database(struct database *d)
{
	sqlite3_close(d->db);
	tc_spill_close(&d->copy);
	if (d->fd >= 0)
		close(d->fd);
}

bool next_row(struct database *d, sqlite3_stmt *rows)
{
	if (!rows || !tc_ok(d->tool))
		return false;
	/* Damaged pages can lead to the same rows again and again. */
	const bool is_endless =
		sqlite3_stmt_status(rows, SQLITE_STMTSTATUS_FULLSCAN_STEP, false) > d->size;
	const int status = is_endless ? SQLITE_CORRUPT : sqlite3_step(rows);

	return check(d, status) && status == SQLITE_ROW;
}

/* Empties `sql`. */
static sqlite3_stmt *prepare(struct database *d, struct tc_buf *sql)
{
	sqlite3_stmt *rows = NULL;

	if (tc_ok(d->tool))
		check(d, sqlite3_prepare_v2(d->db, tc_terminated(sql), -1, &rows, NULL));
	tc_buf_free(sql);
	return rows;
}

/* A view or a virtual table would run what the file's author wrote. */
static bool has_table(struct database *d, const char *table)
{
	struct tc_buf sql = { 0 };

	tc_putf(&sql,
		"SELECT min(sql LIKE 'CREATE TABLE %%') FROM sqlite_master WHERE name = '%s' COLLATE NOCASE",
		table);
	sqlite3_stmt *const row = prepare(d, &sql);
	const bool is_there = next_row(d, row) && sqlite3_column_type(row, 0) != SQLITE_NULL;

	if (is_there && !sqlite3_column_int(row, 0))
		tc_tell(&d->tool->log, tc_in_file(d->tool->in, TC_FAILURE),
			"%s is not a plain table, as it is in an export", table);
	sqlite3_finalize(row);
	return is_there && tc_ok(d->tool);
}

/* The pragma leaves out columns that are computed as they are read. */
static void list_columns(struct database *d, const char *table, struct tc_intern *names)
{
	struct tc_buf sql = { 0 };

	tc_putf(&sql, "PRAGMA table_info(%s)", table);
	sqlite3_stmt *const rows = prepare(d, &sql);

	while (next_row(d, rows))
		tc_intern(names, text_at(rows, 1));
	sqlite3_finalize(rows);
}

sqlite3_stmt *select_from(struct database *d, const char *table, const char *columns,
			  const char *rest)
{
	struct tc_intern stored = { 0 };
	struct tc_buf sql = { 0 };

	if (!has_table(d, table))
		return NULL;
	list_columns(d, table, &stored);
	for (struct tc_str left = tc_str_of(columns), name; tc_next_piece(&left, ' ', &name);) {
		const bool is_optional = *name.at == '?';

		name = tc_between(name.at + is_optional, name.at + name.size);
		tc_put(&sql, sql.size ? TC_STR(", ") : TC_STR("SELECT "));
		if (tc_intern_find(&stored, name) != TC_NONE)
			tc_putf(&sql, "[%.*s]", TC_SHOW(name));
		else if (is_optional)
			TC_PUT(&sql, "NULL");
		else
			tc_tell(&d->tool->log, tc_in_file(d->tool->in, TC_FAILURE),
				"%s has no column %.*s; export it with a later nsys", table,
				TC_SHOW(name));
	}
	tc_putf(&sql, " FROM %s NOT INDEXED %s", table, rest);
	tc_intern_free(&stored);
	return prepare(d, &sql);
}
