#include "database.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define BUSY_MILLISECONDS 10000
#define STEPS_BETWEEN_CHECKS 10000

struct database {
	struct connection sql;
	int fd; /* holds this load's turn */
};

static volatile sig_atomic_t interruption; /* the signal's number */

static bool is_missing(const char *path)
{
	struct stat info;

	return lstat(path, &info) != 0 && errno == ENOENT;
}

static int is_interrupted(void *unused)
{
	(void)unused;
	return interruption;
}

/*
 * Loads wait for each other without a time limit, since one that has its turn needs no more input.
 * The lock is on the first byte, which SQLite's own locks leave alone.
 */
static bool take_turn(struct database *db, const char *file)
{
	const struct flock first_byte = { .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1 };

	db->fd = open(file, O_RDWR | O_CREAT | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0666);
	return (db->fd >= 0 && fcntl(db->fd, F_OFD_SETLKW, &first_byte) == 0) ||
	       cannot_write(db->sql.tool, db->sql.name);
}

/* Whatever it returns, end with close_database. */
static bool open_database(struct database *db, const char *file)
{
	struct tc_buf plain = { 0 };
	struct stat info;

	if (!take_turn(db, file))
		return false;
	/* SQLite would take a device, or a file of one byte, for an empty database. */
	if (fstat(db->fd, &info) != 0 || !S_ISREG(info.st_mode) || info.st_size == 1)
		return sql_ok(&db->sql, SQLITE_NOTADB);
	/* Without the ./ SQLite gives a meaning to names such as :memory: and file:x. */
	tc_putf(&plain, "%s%s", *file == '/' ? "" : "./", file);
	const int result = sqlite3_open_v2(tc_terminated(&plain), &db->sql.handle,
					   SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL);

	tc_buf_free(&plain);
	if (!sql_ok(&db->sql, result))
		return false;
	sqlite3_busy_timeout(db->sql.handle, BUSY_MILLISECONDS);
	sqlite3_progress_handler(db->sql.handle, STEPS_BETWEEN_CHECKS, is_interrupted, NULL);
	db->sql.to_real = sql_prepare(&db->sql, "SELECT ?");
	return tc_ok(db->sql.tool);
}

/* Rolls back what was not committed. */
static void close_database(const struct database *db)
{
	sqlite3_finalize(db->sql.to_real);
	sqlite3_close(db->sql.handle);
	if (db->fd >= 0)
		close(db->fd);
}

bool check_database(struct tc_tool *t, const char *path, enum if_loaded choice)
{
	struct database db = { { .tool = t, .name = path }, -1 };

	if (access(path, F_OK) == 0 && open_database(&db, path))
		check_schema(&db.sql, choice);
	close_database(&db);
	return tc_ok(t);
}

static bool load_file(struct spool *spool, enum if_loaded choice, const char *file,
		      const char *begin)
{
	struct database db = { { .tool = spool->tool, .name = spool->database }, -1 };
	const bool loaded = open_database(&db, file) && sql_run(&db.sql, begin) &&
			    check_schema(&db.sql, choice) && fill_tables(&db.sql, choice, spool) &&
			    sql_run(&db.sql, "COMMIT");

	close_database(&db);
	return loaded;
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

/* A new database gets its name only when it is whole. False too if another load took the name. */
static bool load_new_file(struct spool *spool, enum if_loaded choice)
{
	const char *const path = spool->database;
	const mode_t mask = umask(0);
	struct tc_buf draft = { 0 };
	struct stat info;
	bool is_named = false;

	umask(mask);
	const int fd = create_beside(path, &draft);

	if (fd < 0) {
		cannot_write(spool->tool, path);
	} else {
		if (load_file(spool, choice, draft.at,
			      "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; BEGIN") &&
		    is_missing(path) && fstat(fd, &info) == 0) {
			remove_stale_journals(path);
			fchmod(fd,
			       0666 & ~mask & ~tc_denied(&spool->tool->log.lineage, info.st_gid));
			is_named = link(draft.at, path) == 0;
		}
		close(fd);
		unlink(draft.at);
	}
	tc_buf_free(&draft);
	return is_named;
}

static void note_interruption(int number)
{
	interruption = number;
}

static void defer_signals(void)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU };
	const struct sigaction note = { .sa_handler = note_interruption };
	struct sigaction before;

	for (size_t i = 0; i < TC_COUNT(fatal); i++)
		if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
			sigaction(fatal[i], &note, NULL);
}

void load_database(struct spool *spool, enum if_loaded choice)
{
	defer_signals();
	if (is_missing(spool->database) && load_new_file(spool, choice))
		return;
	if (tc_ok(spool->tool) && load_file(spool, choice, spool->database, "BEGIN IMMEDIATE"))
		return;
	if (interruption) {
		signal(interruption, SIG_DFL);
		raise(interruption);
	}
}
