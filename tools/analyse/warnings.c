#include "warnings.h"

#include <inttypes.h>

#define SHOWN_WARNINGS 5

struct loss *add_warning(struct job *job, const char *source, const char *format, ...)
{
	TC_FORMAT(message, format);
	struct tc_buf key = { 0 };

	tc_putf(&key, "%s\n%s%c", source, message, 0);
	struct loss *const loss = TC_MAP_AT(&job->warnings, tc_content(&key));

	tc_buf_free(&key);
	return loss;
}

struct warning {
	const char *key;
	struct loss loss;
};

static int by_version(const void *a, const void *b)
{
	const struct warning *const x = a, *const y = b;

	return strverscmp(x->key, y->key);
}

static void put_warning(struct tc_buf *records, const struct warning *warning)
{
	const char *const newline = strchr(warning->key, '\n');

	TC_PUT(records, "{\"source\":");
	tc_put_string(records, tc_between(warning->key, newline));
	tc_put_text(records, "message", newline + 1);
	if (warning->loss.skipped)
		tc_putf(records, ",\"skipped\":%" PRIu64, warning->loss.skipped);
	if (warning->loss.dropped)
		tc_putf(records, ",\"dropped\":%" PRIu64, warning->loss.dropped);
	TC_PUT(records, "}\n");
}

/* Shards end in any order, so the warnings are sorted to make the output repeatable. */
void put_warnings(struct tc_buf *records, const struct job *job)
{
	const uint32_t count = job->warnings.keys.count;
	struct warning *const sorted = tc_zeroed(count, sizeof(*sorted));

	for (uint32_t i = 0; i < count; i++)
		sorted[i] = (struct warning){ tc_interned(&job->warnings.keys, i).at,
					      job->warnings.values[i] };
	qsort(sorted, count, sizeof(*sorted), by_version);
	for (uint32_t i = 0; i < count; i++)
		put_warning(records, &sorted[i]);
	tc_free(sorted);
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
