#include "warnings.h"

#include "disk.h"

#include <stdlib.h>

static int by_text(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void put_list(struct tc_buf *records, const char *source, const struct tc_list *warnings)
{
	/* The stages ran side by side, so their messages came in any order. */
	if (warnings->count)
		qsort((void *)warnings->items, warnings->count, sizeof(*warnings->items), by_text);
	for (size_t i = 0; i < warnings->count; i++) {
		TC_PUT(records, "{\"source\":");
		tc_put_string(records, tc_str_of(source));
		TC_PUT(records, ",\"message\":");
		tc_put_string(records, tc_str_of(warnings->items[i]));
		TC_PUT(records, "}\n");
	}
}

void put_warnings(struct tc_buf *records, const struct job *job)
{
	put_list(records, "", &job->warnings);
	for (size_t i = 0; i < job->count; i++)
		put_list(records, job->sources[i].name, &job->sources[i].warnings);
}

void show_warnings(struct tc_tool *t, struct tc_str records, const char *file)
{
	const tc_field source = tc_want(t, "source"), message = tc_want(t, "message");
	struct tc_buf scratch[2] = { 0 };
	struct tc_record record;
	size_t count = 0;

	for (struct tc_str line; next_piece(&records, '\n', &line);) {
		if (count++ >= SHOWN_WARNINGS || !tc_rescan(t, line, &record))
			continue;
		const struct tc_str name = tc_to_text(tc_get(&record, source), &scratch[0]);
		const struct tc_str text = tc_to_text(tc_get(&record, message), &scratch[1]);

		tc_log_say(&t->log, "%.*s%s: %.*s", (int)name.size, name.at,
			   name.size ? "" : "warning", (int)text.size, text.at);
	}
	if (count > SHOWN_WARNINGS)
		tc_log_say(&t->log, "%zu more warnings%s%s", count - SHOWN_WARNINGS,
			   file ? " are in " : "", file ? file : "");
	tc_buf_free(&scratch[0]);
	tc_buf_free(&scratch[1]);
}
