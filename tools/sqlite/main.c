/* tc-sqlite: loads records into a SQLite database, all or nothing. Any order; holds a few rows. */
#include "database.h"
#include "rows.h"

#include <unistd.h>

static void run(struct tc_tool *t, bool append, bool replace)
{
	const char *const path = t->operands.items[0];
	const enum if_loaded choice = append ? APPEND : replace ? REPLACE : REFUSE;
	struct spool spool = { 0 };

	if (append && replace)
		tc_misuse(t, "give --append or --replace, not both");
	else if (t->output_path)
		tc_misuse(t, "-o has no use here: the output is DB");
	else if (!*path || strcmp(path, "-") == 0)
		tc_misuse(t, "DB must be the name of a file");
	if (tc_ok(t) && check_database(t, path, choice) && open_spool(&spool, t, path))
		spool_rows(&spool);
	if (replace && t->log.lineage.is_doubtful && access(path, F_OK) == 0)
		tc_fail(t, "%s " TC_KEPT_IN_DOUBT, path);
	if (tc_ok(t))
		load_database(&spool, choice);
	close_spool(&spool);
}

int main(int argc, char **argv)
{
	bool append = false, replace = false;
	const struct tc_option options[] = {
		{ "append", 0, TC_FLAG, &append, NULL, "add to what DB already holds" },
		{ "replace", 0, TC_FLAG, &replace, NULL,
		  "drop what DB holds, but for tables and views of your own" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-sqlite",
		.role = TC_WRITER,
		.operands = "DB",
		.about =
			"Loads records into the SQLite database DB, which changes only once all the\n"
			"input has been read. ftrace events go to raw_ftrace_entries, sched_switches\n"
			"and sched_blocked_reasons; all else goes to records, a column for each field.",
		.example = "tc-ftrace-parse trace.txt | tc-sqlite trace.db",
		.options = options,
	};
	struct tc_tool tool;

	/* Counting its memory would cost SQLite a lock for each allocation. */
	sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
	if (tc_open(&tool, &spec, argc, argv))
		run(&tool, append, replace);
	return tc_close(&tool);
}
