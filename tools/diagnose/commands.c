#include "commands.h"

#include <sys/stat.h>

const char *where_is(const char *field, const char *text)
{
	struct tc_buf buf = { 0 };

	if (!text)
		return tc_phrase("not has %s", field);
	for (; *text; text++)
		tc_putf(&buf, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
	return tc_phrase("%s == \"%s\"", field, tc_keep_buf(&buf));
}

/* A string in tc-where keeps a backslash that starts no escape, so "\." reaches the pattern. */
const char *where_like(const char *field, const char *name)
{
	struct tc_buf buf = { 0 };

	if (!name || (!strchr(name, '#') && !strstr(name, "…")))
		return where_is(field, name);
	for (const char *c = name; *c; c++) {
		if (*c == '#') {
			tc_put(&buf, c[1] == '#' ? TC_STR("") : TC_STR("[0-9#]+"));
		} else if (strncmp(c, "…", strlen("…")) == 0) {
			TC_PUT(&buf, ".*");
			c += strlen("…") - 1;
		} else if (*c == '\\') {
			TC_PUT(&buf, "\\\\\\\\");
		} else {
			tc_putf(&buf, "%s%c", strchr("\".[]{}()*+?^$|", *c) ? "\\" : "", *c);
		}
	}
	return tc_phrase("%s ~ \"^%s$\"", field, tc_keep_buf(&buf));
}

const char *where_id(const char *field, const char *id)
{
	return tc_is_whole_number(id) ? tc_phrase("%s == %s", field, id) : where_is(field, id);
}

const char *where_thread(const struct tc_row *row)
{
	static const char *const ids[] = { "host", "source", "pid", "tid", "cpu", "depth" };
	const struct tc_row *const thread = tc_object(row, "thread");
	const char *test = NULL;

	for (size_t i = 0; i < TC_COUNT(ids); i++) {
		const char *const id = tc_text(thread, ids[i]);
		const char *const one = where_id(ids[i], id);

		if (id)
			test = test ? tc_phrase("%s and %s", test, one) : one;
	}
	return test ? test : "has dur";
}

const char *result_word(const char *folder, enum tc_result result)
{
	return tc_path_word(tc_path_of(folder, result, NULL));
}

/* The texts as words for the shell, each after a blank. */
static const char *words(struct tc_texts texts, const char *(*as_word)(const char *))
{
	struct tc_buf all = { 0 };

	TC_FOR_EACH (text, texts)
		tc_putf(&all, " %s", as_word(text));
	return tc_keep_buf(&all);
}

/* Appends the paths. They are relative to where tc-analyse ran, so a cd may be needed. */
static const char *on_paths(const struct tc_job *job, const char *command, struct tc_texts paths)
{
	const char *const directory = tc_text(job->facts, "directory");
	struct stat here, there;

	command = tc_phrase("%s%s", command, words(paths, tc_path_word));
	if (!directory || (stat(".", &here) == 0 && stat(directory, &there) == 0 &&
			   here.st_dev == there.st_dev && here.st_ino == there.st_ino))
		return command;
	TC_FOR_EACH (path, paths)
		if (*path != '/')
			return tc_phrase("(cd %s && %s)", tc_path_word(directory), command);
	return command;
}

const char *where_word(const struct tc_job *job, const char *where)
{
	const char *const filter = tc_text(job->facts, "where");

	return tc_shell_word(filter ? tc_phrase("(%s) and %s", filter, where) : where);
}

const char *summary_command(const struct tc_job *job, const char *where, const char *keys,
			    const char *values, const char *table)
{
	const struct tc_texts paths = tc_items(job->facts, "paths");
	const char *const summary =
		tc_phrase("tc-analyse%s --where %s --keys %s --values %s --stats sum",
			  words(tc_items(job->facts, "options"), tc_shell_word),
			  where_word(job, where), keys, values);

	return paths.count ? tc_phrase("%s | tc-table %s", on_paths(job, summary, paths), table) :
			     NULL;
}

const char *stored_command(const char *folder, enum tc_result result, const char *where,
			   const char *keys)
{
	return tc_phrase(
		"tc-where %s %s | tc-table --sort self_time_sum --limit 20 --fields %s,count,self_time_sum",
		tc_shell_word(where), result_word(folder, result), keys);
}

static const char *parser_and_flags(const struct tc_row *trace)
{
	return tc_phrase("%s%s", tc_shell_word(tc_text(trace, "parser")),
			 words(tc_items(trace, "flags"), tc_shell_word));
}

const char *parse_command(struct tc_job *job, const char *parsers)
{
	struct tc_rows traces = { 0 };
	struct tc_texts commands = { 0 };

	TC_FOR_EACH (trace, tc_having(tc_result(job, TC_JOB), "kind", "trace"))
		if (tc_text(trace, "parser") && strstr(parsers, tc_text(trace, "parser")))
			TC_APPEND(&traces, trace);
	const struct tc_rows runs = tc_group_by(traces, parser_and_flags);

	/* If one parser read everything, name the paths as typed: a folder, not its files. */
	if (runs.count == 1 && (double)traces.count == tc_number(job->facts, "files") &&
	    !tc_items(job->facts, "options").count && !tc_json(job->facts, "copies").size)
		return on_paths(job, runs.at[0]->name, tc_items(job->facts, "paths"));

	TC_FOR_EACH (run, runs) {
		const char *const parser =
			tc_phrase("%s%s", run->name, runs.count > 1 ? " --source" : "");

		TC_APPEND(&commands,
			  on_paths(job, parser, tc_names_of(tc_group(run->members, "path"))));
	}
	if (!runs.count)
		return on_paths(job, tc_phrase("%.*s", (int)strcspn(parsers, " "), parsers),
				tc_items(job->facts, "paths"));
	return tc_phrase(runs.count > 1 ? "{ %s; }" : "%s", tc_join(commands, " && "));
}
