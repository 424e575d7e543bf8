#include "warnings.h"

#include <stdlib.h>

#define SHOWN_WARNINGS 5

void add_warning(struct job *job, const char *source, const char *format, ...)
{
	TC_FORMAT(message, format);
	struct tc_buf text = { 0 };

	tc_putf(&text, "%s\n%s%c", source, message, 0);
	tc_intern(&job->warnings, tc_content(&text));
	tc_buf_free(&text);
}

static int by_version(const void *a, const void *b)
{
	return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

/* The number after these words, where they start the message or follow a file's name. */
static void put_count(struct tc_buf *records, const char *message, const char *words,
		      const char *field)
{
	const char *const found = strstr(message, words);

	if (found && (found == message || (found > message + 1 && found[-2] == ':')) &&
	    tc_is_digit(found[strlen(words)]))
		tc_putf(records, ",\"%s\":%llu", field, strtoull(found + strlen(words), NULL, 10));
}

/* Shards end in any order, so their messages are sorted. */
void put_warnings(struct tc_buf *records, const struct job *job)
{
	const char **const sorted = tc_zeroed(job->warnings.count, sizeof(*sorted));

	for (uint32_t i = 0; i < job->warnings.count; i++)
		sorted[i] = tc_interned(&job->warnings, i).at;
	qsort((void *)sorted, job->warnings.count, sizeof(*sorted), by_version);
	for (uint32_t i = 0; i < job->warnings.count; i++) {
		const char *const message = strchr(sorted[i], '\n') + 1;

		TC_PUT(records, "{\"source\":");
		tc_put_string(records, tc_between(sorted[i], message - 1));
		tc_put_text(records, "message", message);
		put_count(records, message, TC_SKIPPED, "skipped");
		put_count(records, message, TC_DROPPED, "dropped");
		TC_PUT(records, "}\n");
	}
	free((void *)sorted);
}

void show_warnings(struct tc_tool *t, struct tc_str records, const char *file)
{
	const tc_field source = tc_want(t, "source"), message = tc_want(t, "message");
	struct tc_buf scratch[2] = { 0 };
	struct tc_record record;
	size_t count = 0;

	for (struct tc_str line; tc_next_piece(&records, '\n', &line);) {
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

void show_job_warnings(const struct job *job)
{
	struct tc_buf records = { 0 };

	put_warnings(&records, job);
	show_warnings(job->tool, tc_content(&records), NULL);
	tc_buf_free(&records);
}
