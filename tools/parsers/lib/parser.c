#include "parser.h"

#include "memory/lib/ceiling.h"
#include "originals.h"
#include "sift.h"
#include "urls.h"

#include <errno.h>

/* The parser, while it lists its own input, unless finding copies is left to another. */
static const struct tc_tool *seeker_of_copies;

static void list_traces(struct tc_log *log, char *const *paths, size_t count,
			const char *output_path, struct tc_list *traces)
{
	struct tc_files files = { .log = log };

	tc_find_files(&files, paths, count);
	if (!files.count)
		tc_tell(log, (struct tc_message){ TC_WARNING, .file = paths[0] },
			"no trace files in this directory");
	/* A parser is the best judge of one file, and can say what is wrong with it. */
	else if ((files.count > 1 || !files.all->was_named) && !tc_sift(&files, true))
		tc_log_fail(log, "%s: there are no traces in it", paths[0]);
	tc_protect_traces(&files, output_path);
	if (seeker_of_copies && files.may_have_copies && !log->stopped)
		tc_keep_originals(seeker_of_copies, &files);
	for (size_t i = 0; i < files.count; i++)
		tc_list_add(traces, tc_str_of(files.all[i].path));
	tc_files_free(&files);
}

static const char *advise(const char *tool, struct tc_str start, bool only_if_certain)
{
	const enum tc_format format =
		(only_if_certain ? tc_certain_format : tc_likely_format)(start);
	const char *const parser = tc_parser_of(format);

	return parser && strcmp(parser, tool) == 0 ? NULL : tc_advice_on(format);
}

const struct tc_sifter tc_trace_sifter = { list_traces, advise };

static void add_listed_files(struct tc_tool *t, const char *path)
{
	FILE *const list = fopen(path, "re");
	char *name = NULL;
	size_t room = 0;

	while (list && getdelim(&name, &room, '\0', list) > 0)
		tc_list_add(&t->files, tc_str_of(name));
	if (!list || ferror(list))
		tc_fail(t, "%s: %s", path, strerror(errno));
	else if (!t->files.count)
		tc_fail(t, "%s: it names no files", path);
	if (list)
		fclose(list);
	tc_free(name);
}

bool tc_open_parser(struct tc_tool *t, const struct tc_spec *spec, int argc, char **argv)
{
	const char *list = NULL, *fingerprints = NULL;
	const struct tc_option options[] = {
		{ "fields", 'f', TC_LIST, &t->kept_fields, "LIST",
		  "write only these fields, and kind" },
		{ "source", 0, TC_FLAG, &t->source, NULL,
		  "add the file's name, even for one file" },
		{ "no-source", 0, TC_FLAG, &t->no_source, NULL, "never add the file's name" },
		{ "strict", 0, TC_FLAG, &t->strict, NULL,
		  "fail on a fault, even if it can be mended" },
		{ "salvage", 0, TC_FLAG, &t->salvage, NULL,
		  "skip what cannot be read, instead of failing" },
		{ "files0-from", 0, TC_TEXT, &list, "FILE",
		  "also read the files that it names, as find -print0 does" },
		{ "fingerprints", 0, TC_TEXT, &fingerprints, "FILE",
		  "for tc-analyse: leave it to that to find copies" },
		{ 0 },
	};

	tc_start(t, spec, options, argc, argv);
	t->out.censor = tc_hide_url_secrets;
	if (t->source && t->no_source)
		tc_misuse(t, "give --source or --no-source, not both");
	if (tc_heed_ceiling(t))
		tc_choose_keys(t);
	if (tc_ok(t) && list)
		add_listed_files(t, list);
	seeker_of_copies = fingerprints ? NULL : t;
	if (tc_connect(t, &tc_trace_sifter))
		tc_open_ledger(t, fingerprints);
	seeker_of_copies = NULL;
	return tc_ok(t);
}

int tc_close_parser(struct tc_tool *t)
{
	tc_close_ledger();
	return tc_close(t);
}

struct tc_str tc_peek(struct tc_input *in, size_t size)
{
	while (tc_unread(in).size < size && tc_read_more(in))
		continue;
	return tc_unread(in);
}

void tc_warn_of_file(struct tc_tool *t, const char *format, ...)
{
	TC_FORMAT(text, format);
	tc_tell(&t->log, tc_in_file(t->in, TC_WARNING), "%s", text);
}

bool tc_skip(struct tc_tool *t, const char *format, ...)
{
	TC_FORMAT(text, format);
	tc_input_skip(t->in, text);
	return false;
}

bool tc_mend(struct tc_tool *t, const char *format, ...)
{
	TC_FORMAT(text, format);
	tc_input_mend(t->in, format, text);
	return tc_ok(t);
}
