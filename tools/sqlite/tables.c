#include "tables.h"

#include "columns.h"

#include <inttypes.h>

#define APPLICATION_ID 0x74636462 /* "tcdb" */
#define SCHEMA_VERSION 1

static const struct {
	const char *name, *columns;
} schema[] = {
	[RAW_ENTRIES] = { "raw_ftrace_entries",
			  "id INTEGER PRIMARY KEY, task_name TEXT, task_pid INTEGER, tgid INTEGER, cpu INTEGER, "
			  "timestamp REAL, function TEXT, function_args TEXT" },
	[SWITCHES] = { "sched_switches",
		       "id INTEGER PRIMARY KEY, prev_comm TEXT, prev_pid INTEGER, prev_prio INTEGER, "
		       "prev_state TEXT, next_comm TEXT, next_pid INTEGER, next_prio INTEGER" },
	[BLOCKED_REASONS] = { "sched_blocked_reasons",
			      "id INTEGER PRIMARY KEY, pid INTEGER, iowait INTEGER, caller TEXT" },
	[SOURCES] = { "ftrace_sources", "first_id INTEGER PRIMARY KEY, source TEXT" },
	[RECORDS] = { "records", "kind" },
	{ "renamed_fields", "column_name TEXT, field TEXT" },
};

bool check_schema(const struct connection *db, enum if_loaded choice)
{
	const int64_t application = sql_number(db, "PRAGMA application_id");
	const int64_t version = sql_number(db, "PRAGMA user_version");

	if (!application && !sql_number(db, "SELECT count(*) FROM sqlite_master"))
		return tc_ok(db->tool);
	if (application != APPLICATION_ID)
		return tc_fail(db->tool,
			       "%s was not made by tc-sqlite; load a new file and ATTACH that",
			       db->name);
	if (version != SCHEMA_VERSION)
		return tc_fail(db->tool,
			       "%s has schema version %" PRId64
			       ", and this release knows only %d; upgrade, or load a new file",
			       db->name, version, SCHEMA_VERSION);
	return choice != REFUSE ||
	       tc_fail(db->tool, "%s already holds a load; give --append or --replace", db->name);
}

static void make_tables(const struct connection *db, enum if_loaded choice)
{
	struct tc_buf sql = { 0 };

	for (size_t i = 0; i < TC_COUNT(schema); i++) {
		if (choice == REPLACE)
			tc_putf(&sql, "DROP TABLE IF EXISTS %s;", schema[i].name);
		tc_putf(&sql, "CREATE TABLE IF NOT EXISTS %s(%s);", schema[i].name,
			schema[i].columns);
	}
	tc_putf(&sql, "PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID,
		SCHEMA_VERSION);
	sql_run(db, tc_terminated(&sql));
	tc_buf_free(&sql);
}

static void start_events(struct inserter *in, const struct connection *db, enum table table)
{
	struct tc_buf sql = { 0 };
	uint32_t columns = 1;

	for (const char *c = schema[table].columns; *c; c++)
		columns += *c == ',';
	tc_putf(&sql, "INSERT INTO %s VALUES", schema[table].name);
	start_inserts(in, db, tc_content(&sql), columns);
	tc_buf_free(&sql);
}

static void insert_rows(const struct connection *db, struct inserter *inserts, struct spool *spool)
{
	int64_t id = sql_number(db, "SELECT max(id) FROM raw_ftrace_entries");
	enum table table, previous = RECORDS;

	if (id < 0 || id > INT64_MAX / 2)
		tc_fail(db->tool, "%s: its event ids are not those of a load", db->name);
	while (tc_ok(db->tool) && next_row(spool, &table)) {
		/* Rows go in as they came, so that the file's bytes do not depend on the batches.
		 */
		if (table != previous)
			insert_waiting(&inserts[previous]);
		previous = table;
		/* An event's other rows follow its raw entry, and share its id. */
		id += table == RAW_ENTRIES;
		insert_row(&inserts[table], table == RECORDS ? 0 : id, tc_content(&spool->cells));
	}
}

bool fill_tables(const struct connection *db, enum if_loaded choice, struct spool *spool)
{
	struct inserter inserts[TABLES];

	make_tables(db, choice);
	prepare_columns(&inserts[RECORDS], db, &spool->fields.all);
	for (enum table table = 0; table < RECORDS; table++)
		start_events(&inserts[table], db, table);
	if (rewind_spool(spool))
		insert_rows(db, inserts, spool);
	for (enum table table = 0; table < TABLES; table++)
		finish_inserts(&inserts[table]);
	return tc_ok(db->tool);
}
