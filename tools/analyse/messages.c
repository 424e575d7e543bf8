#include "messages.h"

#include "disk.h"
#include "parsers/lib/parser.h"
#include "selftime/lib/codes.h"
#include "warnings.h"

#include <inttypes.h>

#define MESSAGES_FILE "messages"

enum { KIND = 1, TOOL, CODE, FILE_NAME, PART, LINE, COUNT, TEXT, SENTENCE, FIELDS };

static const char *const field_names[FIELDS] = {
	[KIND] = "kind",      [TOOL] = "tool", [CODE] = "code",
	[FILE_NAME] = "file", [PART] = "part", [LINE] = "line",
	[COUNT] = "count",    [TEXT] = "text", [SENTENCE] = "sentence",
};

/* Steps through what a pipeline wrote. Starts as { .rest = that }. */
struct reader {
	struct tc_str rest;
	bool has_searched_job; /* one of the messages so far has said so */

	/* The current message. A line that is no record is its own sentence, and has no more. */
	struct tc_str line;
	struct tc_message about;
	const char *text;
	struct tc_buf sentence;

	struct tc_scanner scanner;
	struct tc_record record;
	struct tc_buf texts[FIELDS];
};

static void free_reader(struct reader *r)
{
	tc_buf_free(&r->sentence);
	tc_scanner_free(&r->scanner);
	for (size_t i = 0; i < FIELDS; i++)
		tc_buf_free(&r->texts[i]);
}

static const char *text_in(struct reader *r, tc_field field, const char *otherwise)
{
	if (!tc_has(&r->record, field))
		return otherwise;
	r->texts[field].size = 0;
	tc_put_unescaped(&r->texts[field], tc_unquoted(tc_get(&r->record, field)));
	return tc_terminated(&r->texts[field]);
}

static uint64_t number_in(const struct reader *r, tc_field field)
{
	tc_wide number;

	return tc_has(&r->record, field) && tc_parse_wide(tc_get(&r->record, field), 0, &number) ?
		       (uint64_t)number :
		       0;
}

static void read_line(struct reader *r)
{
	r->about = (struct tc_message){ 0 };
	r->sentence.size = 0;
	if (!tc_scan(&r->scanner, r->line, &r->record) ||
	    !TC_IS(tc_get(&r->record, KIND), "\"tc-message\"")) {
		tc_put(&r->sentence, r->line);
		return;
	}
	r->about = (struct tc_message){ .code = text_in(r, CODE, NULL),
					.file = text_in(r, FILE_NAME, NULL),
					.line = number_in(r, LINE),
					.part = text_in(r, PART, NULL),
					.count = number_in(r, COUNT) };
	r->text = text_in(r, TEXT, "");
	tc_putf(&r->sentence, "%s: %s", text_in(r, TOOL, ""), text_in(r, SENTENCE, ""));
}

static bool has_code(const struct reader *r, const char *code)
{
	return r->about.code && strcmp(r->about.code, code) == 0;
}

static bool next_line(struct reader *r)
{
	while (r->scanner.names.count + 1 < FIELDS)
		tc_scanner_want(&r->scanner, tc_str_of(field_names[r->scanner.names.count + 1]));
	if (!tc_next_piece(&r->rest, '\n', &r->line))
		return false;
	read_line(r);
	return true;
}

/* Passes over the messages that only follow from what an earlier stage has reported. */
static bool next_message(struct reader *r)
{
	while (next_line(r)) {
		if (has_code(r, TC_SEARCHED_JOB))
			r->has_searched_job = true;
		else if (r->line.size && !has_code(r, TC_UPSTREAM_FAILED) &&
			 !has_code(r, TC_EXCESS_SELF_TIME))
			return true;
	}
	return false;
}

void show_messages(const struct tc_tool *t, struct tc_str written)
{
	struct reader r = { .rest = written };
	struct tc_intern shown = { 0 };

	for (uint32_t number; next_message(&r);) {
		const struct tc_str line = t->log.writes_records ? r.line : tc_content(&r.sentence);

		if (tc_intern_is_new(&shown, line, &number))
			fprintf(stderr, "%.*s\n", (int)line.size, line.at);
	}
	tc_intern_free(&shown);
	free_reader(&r);
}

bool has_message(struct tc_str written, const char *code)
{
	struct reader r = { .rest = written };
	bool is_found = false;

	while (!is_found && next_message(&r))
		is_found = has_code(&r, code);
	free_reader(&r);
	return is_found;
}

/* A parser names a source by its path, and a later stage by the field `part`. Or NULL. */
static const struct source *named_source(const struct shard *shard, const struct tc_message *about)
{
	const size_t part = about->part ? strtoul(about->part, NULL, 10) : 0;

	for (size_t i = 0; i < shard->count && !shard->sources[i]->is_set; i++)
		if (part == i + 1 ||
		    (about->file && strcmp(about->file, shard->sources[i]->paths.items[0]) == 0))
			return shard->sources[i];
	return NULL;
}

/* The source that gets the messages which name none, or NULL if the shard has unrelated ones. */
static const struct source *default_source(const struct shard *shard)
{
	return shard->count == 1 || shard->joining ? shard->sources[0] : NULL;
}

bool can_assign_messages(const struct shard *shard, struct tc_str written)
{
	struct reader r = { .rest = written };
	bool can = true;

	while (can && next_message(&r))
		can = default_source(shard) || named_source(shard, &r.about);
	free_reader(&r);
	return can;
}

bool save_messages(struct tc_tool *t, const struct shard *shard, struct tc_str written)
{
	return write_file(t, shard->folder, MESSAGES_FILE, written);
}

/* A warning has its source beside it, so its text need not name that again. */
static void assign_message(struct job *job, const struct shard *shard, struct reader *r)
{
	const struct source *const named = named_source(shard, &r->about);
	const struct source *const source = named ? named : default_source(shard);
	const char *const name = source ? source->name : "";
	const struct tc_str text = tc_trim(named ? tc_str_of(r->text) : tc_content(&r->sentence));
	struct loss *const loss = named && r->about.line ?
					  add_warning(job, name, "line %" PRIu64 ": %.*s",
						      r->about.line, (int)text.size, text.at) :
					  add_warning(job, name, "%.*s", (int)text.size, text.at);

	if (has_code(r, TC_SKIPPED))
		loss->skipped = r->about.count;
	if (has_code(r, TC_DROPPED))
		loss->dropped = r->about.count;
}

bool load_messages(struct job *job, const struct shards *shards)
{
	struct tc_buf written = { 0 };
	struct reader r = { 0 };

	FOR_SHARDS (shard, shards)
		if (read_file(job->tool, &written, shard->folder, MESSAGES_FILE))
			for (r.rest = tc_content(&written); next_message(&r);)
				assign_message(job, shard, &r);
	free_reader(&r);
	tc_buf_free(&written);
	return tc_ok(job->tool);
}

bool has_searched_job(const char *folder)
{
	struct tc_buf written = { 0 };
	struct reader r = { 0 };

	if (load_file(&written, folder, MESSAGES_FILE))
		for (r.rest = tc_content(&written); next_message(&r);)
			continue;
	free_reader(&r);
	tc_buf_free(&written);
	return r.has_searched_job;
}
