/* tc-sqlite: loads records into a SQLite database, all or nothing. Holds a few rows at a time. */
#include "database.h"
#include "ftrace.h"
#include "records.h"

static void load(struct tc_tool *t, struct shell *shell)
{
	struct ftrace ftrace = { 0 };
	struct records records = { 0 };
	struct tc_record record;

	if (start_ftrace(&ftrace, shell) && start_records(&records, shell))
		while (tc_next(t, &record))
			if (!add_ftrace_event(&ftrace, &record))
				add_record(&records, &record);
	finish_ftrace(&ftrace);
	finish_records(&records);
}

static void run(struct tc_tool *t, bool append, bool replace)
{
	const char *const path = t->operands.items[0];
	struct database db;

	if (append && replace)
		tc_misuse(t, "give --append or --replace, not both");
	else if (t->output_path)
		tc_misuse(t, "-o has no use here: the output is DB");
	else if (!*path || strcmp(path, "-") == 0)
		tc_misuse(t, "DB must be the name of a file");
	if (!tc_ok(t))
		return;
	if (open_database(&db, t, path, append ? APPEND : replace ? REPLACE : REFUSE))
		load(t, &db.shell);
	close_database(&db, t);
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

	if (tc_open(&tool, &spec, argc, argv))
		run(&tool, append, replace);
	return tc_close(&tool);
}
