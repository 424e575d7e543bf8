#include "database.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define APPLICATION_ID 0x74636462 /* "tcdb" */
#define SCHEMA_VERSION 1
#define COPY_SIZE ((size_t)1 << 30)

static const struct {
	const char *name, *columns;
} tables[] = {
	{ "raw_ftrace_entries",
	  "id INTEGER PRIMARY KEY, task_name TEXT, task_pid INTEGER, tgid INTEGER, cpu INTEGER, "
	  "timestamp REAL, function TEXT, function_args TEXT" },
	{ "sched_switches",
	  "id INTEGER PRIMARY KEY, prev_comm TEXT, prev_pid INTEGER, prev_prio INTEGER, "
	  "prev_state TEXT, next_comm TEXT, next_pid INTEGER, next_prio INTEGER" },
	{ "sched_blocked_reasons",
	  "id INTEGER PRIMARY KEY, pid INTEGER, iowait INTEGER, caller TEXT" },
	{ "ftrace_sources", "first_id INTEGER PRIMARY KEY, source TEXT" },
	{ "records", "kind" },
	{ "renamed_fields", "column_name TEXT, field TEXT" },
};

static bool cannot_write(const struct database *db, struct tc_tool *t)
{
	return tc_fail(t, "cannot write %s: %s", db->path, strerror(errno));
}

static bool is_missing_or_empty(const char *path)
{
	struct stat info;

	return stat(path, &info) != 0 ? errno == ENOENT : S_ISREG(info.st_mode) && !info.st_size;
}

/* sqlite3 itself would also open a zip archive, and overwrite a file of one byte. */
static bool check_header(const struct database *db, struct tc_tool *t)
{
	static const char magic[] = "SQLite format 3";
	char header[sizeof(magic)] = { 0 };
	const int fd = open(db->path, O_RDWR | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);

	if (fd < 0)
		return cannot_write(db, t);
	const bool matches = pread(fd, header, sizeof(header), 0) == sizeof(header) &&
			     memcmp(header, magic, sizeof(magic)) == 0;

	close(fd);
	return matches ||
	       tc_fail(t, "%s is not a SQLite database; name the database first, then any input",
		       db->path);
}

static bool start_on(struct database *db, struct tc_tool *t, const char *file)
{
	char *const absolute = realpath(file, NULL);
	const bool started =
		absolute ? start_shell(&db->shell, t, absolute, db->path) : cannot_write(db, t);

	free(absolute);
	return started;
}

/* The draft has a name only until sqlite3 has opened it, so a kill leaves nothing behind. */
static bool start_draft(struct database *db, struct tc_tool *t)
{
	const char *const slash = strrchr(db->path, '/');
	struct tc_buf name = { 0 };

	tc_put(&name, slash ? tc_between(db->path, slash + 1) : TC_STR(""));
	TC_PUT(&name, ".tc-sqlite-XXXXXX");
	tc_terminated(&name);
	db->draft_fd = mkostemp(name.at, O_CLOEXEC);
	if (db->draft_fd < 0) {
		cannot_write(db, t);
	} else {
		if (start_on(db, t, name.at))
			ask(&db->shell,
			    "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN IMMEDIATE;");
		unlink(name.at);
	}
	tc_buf_free(&name);
	return tc_ok(t);
}

/* Locks an existing database, and sees whether it has our tables. */
static bool start_in_place(struct database *db, struct tc_tool *t, bool *loaded)
{
	if (!check_header(db, t) || !start_on(db, t, db->path) ||
	    !ask(&db->shell, ".timeout 10000\nBEGIN IMMEDIATE; SELECT count(*) FROM sqlite_master;"
			     "PRAGMA application_id; PRAGMA user_version;"))
		return false;
	char *rest = db->shell.reply.at;
	const long objects = strtol(rest, &rest, 10), application = strtol(rest, &rest, 10);
	const long version = strtol(rest, &rest, 10);

	*loaded = application == APPLICATION_ID;
	if (!*loaded && (objects || application))
		return tc_fail(t, "%s was not made by tc-sqlite; load a new file and ATTACH that",
			       db->path);
	return !*loaded || version == SCHEMA_VERSION ||
	       tc_fail(t,
		       "%s has schema version %ld, and this release knows only %d; upgrade, or load a new file",
		       db->path, version, SCHEMA_VERSION);
}

static bool make_tables(struct database *db, enum if_loaded choice)
{
	struct tc_buf sql = { 0 };

	for (size_t i = 0; i < TC_COUNT(tables); i++) {
		if (choice == REPLACE)
			tc_putf(&sql, "DROP TABLE IF EXISTS %s;\n", tables[i].name);
		tc_putf(&sql, "CREATE TABLE IF NOT EXISTS %s(%s);\n", tables[i].name,
			tables[i].columns);
	}
	tc_putf(&sql, "PRAGMA application_id = %d; PRAGMA user_version = %d;", APPLICATION_ID,
		SCHEMA_VERSION);
	const bool made = ask(&db->shell, tc_terminated(&sql));

	tc_buf_free(&sql);
	return made;
}

bool open_database(struct database *db, struct tc_tool *t, const char *path, enum if_loaded choice)
{
	bool loaded = false;

	*db = (struct database){ .path = path,
				 .is_new = is_missing_or_empty(path),
				 .draft_fd = -1 };
	if (db->is_new ? !start_draft(db, t) : !start_in_place(db, t, &loaded))
		return false;
	if (loaded && choice == REFUSE)
		return tc_fail(t, "%s already holds a load; give --append or --replace", path);
	return make_tables(db, choice);
}

/* SQLite would apply what a deleted database of this name left behind to the new one. */
static void remove_stale_journals(const char *path)
{
	static const char *const suffixes[] = { "-journal", "-wal" };
	struct tc_buf name = { 0 };

	for (size_t i = 0; i < TC_COUNT(suffixes); i++) {
		name.size = 0;
		tc_putf(&name, "%s%s", path, suffixes[i]);
		unlink(tc_terminated(&name));
	}
	tc_buf_free(&name);
}

/* A file that has lost its name cannot get another, so the draft is copied. */
static void publish_draft(const struct database *db, struct tc_tool *t)
{
	struct tc_replacement file;
	ssize_t copied;

	if (!tc_replacement_open(&file, db->path)) {
		cannot_write(db, t);
		return;
	}
	while ((copied = sendfile(file.fd, db->draft_fd, NULL, COPY_SIZE)) > 0)
		continue;
	if (copied < 0)
		cannot_write(db, t);
	else if (!is_missing_or_empty(db->path))
		tc_fail(t, "%s was made by another program during the load; left as it is",
			db->path);
	else if (file.path)
		remove_stale_journals(file.path);
	if (!tc_replacement_finish(&file, tc_ok(t)))
		cannot_write(db, t);
}

void close_database(struct database *db, struct tc_tool *t)
{
	const bool committed = tc_ok(t) && ask(&db->shell, "COMMIT;");

	stop_shell(&db->shell);
	if (committed && db->is_new)
		publish_draft(db, t);
	if (db->draft_fd >= 0)
		close(db->draft_fd);
}
