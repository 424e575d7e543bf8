/* Look-ups of files that are not there, by the directory that was tried. */
#include "topic.h"

#define FIELDS(X)                                                                                  \
	X(ERROR, "error", AS_WORD)                                                                 \
	X(FILE_NAME, "file", AS_VARIED_WORD)
DECLARE_FIELDS(FIELDS);

enum { BY_DIRECTORY, BY_THREAD };

static const struct table_plan tables[] = {
	[BY_DIRECTORY] = { "missing", { "directory", "name" } },
	[BY_THREAD] = { "process-missing", { "of", "tid" } },
	{ 0 },
};

static word directory_of(struct pass *p, word file)
{
	const struct tc_str path = tc_unquoted(text_of(p->dictionary, file));
	const char *const slash = memrchr(path.at, '/', path.size);
	struct tc_buf json = { 0 };

	tc_putf(&json, "\"%.*s\"", slash ? TC_MAX((int)(slash - path.at), 1) : 1,
		slash ? path.at : ".");
	const word directory = word_of(p->dictionary, tc_content(&json));

	tc_buf_free(&json);
	return directory;
}

static void add_span(struct pass *p, const struct item *span)
{
	if (!get_word(p, span, ERROR) || !get_word(p, span, FILE_NAME) ||
	    !(FIELD_IS(p, span, ERROR, "ENOENT") || FIELD_IS(p, span, ERROR, "ENOTDIR")))
		return;
	const word file = get_word(p, span, FILE_NAME);
	struct entry entry = { .count = 1, .time = span->self_time };

	table_add(&p->tables[BY_THREAD], KEY(p->thread->process, p->thread->tid), &entry);
	entry.example.name = file;
	table_add(&p->tables[BY_DIRECTORY], KEY(directory_of(p, file), get_word(p, span, NAME)),
		  &entry);
}

const struct topic look_ups_topic = {
	.fields = fields, .tables = tables, .wakes_with = ERROR, .span = add_span
};
