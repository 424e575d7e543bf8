#include "program.h"

#include "command_line.h"
#include "parsers/lib/sniff.h"

#include <time.h>

#define MOST_FILES 8
#define HEAD_SIZE 65536
#define MOST_LINES 64
/* In seconds since 1970: 2010 and 2100. A clock that counts from boot or midnight is far below. */
#define FIRST_DAY 1262304000
#define LAST_DAY 4102444800

enum { NAME = 1, TS, TEXT, HASH, COMMAND_HASH };

static const char *const field_names[] = { "name", "ts", "args.name", "args.value",
					   "args.cmd_hash" };

struct command {
	struct tc_list words;
	int64_t start;
};

static bool is_of_strace(const struct source *source)
{
	return tc_format_plan(source->format)->comes_in_sets;
}

static const char *find(struct tc_str text, const char *part)
{
	return text.size ? memmem(text.at, text.size, part, strlen(part)) : NULL;
}

/* The first of the early records with that name, and with that hash unless it is empty. */
static bool find_record(struct tc_scanner *scanner, struct tc_str text, const char *name,
			struct tc_str hash, struct tc_record *record)
{
	struct tc_str line;

	for (size_t i = 0; i < MOST_LINES && tc_next_piece(&text, '\n', &line); i++) {
		line = tc_trim(line);
		line.size -= tc_ends(line, TC_STR(","));
		if (tc_scan(scanner, line, record) &&
		    tc_equal(tc_unquoted(tc_get(record, NAME)), tc_str_of(name)) &&
		    (!hash.size || tc_equal(tc_unquoted(tc_get(record, HASH)), hash)))
			return true;
	}
	return false;
}

/* DFTracer's `start` has the hash of the command line, whose words have semicolons between them. */
static void read_dftracer(struct command *command, struct tc_str text)
{
	struct tc_scanner scanner = { 0 };
	struct tc_buf scratch = { 0 };
	struct tc_record record;

	for (size_t i = 0; i < TC_COUNT(field_names); i++)
		tc_scanner_want(&scanner, tc_str_of(field_names[i]));
	if (find_record(&scanner, text, "start", TC_STR(""), &record) &&
	    tc_has(&record, COMMAND_HASH) && tc_to_int(tc_get(&record, TS), &command->start) &&
	    find_record(&scanner, text, "SH", tc_unquoted(tc_get(&record, COMMAND_HASH)), &record))
		for (struct tc_str rest = tc_to_text(tc_get(&record, TEXT), &scratch), word;
		     tc_next_piece(&rest, ';', &word);)
			tc_list_add(&command->words, word);
	tc_buf_free(&scratch);
	tc_scanner_free(&scanner);
}

/* Adds the strings of the list that starts at `at`. One that is cut short keeps its last quote. */
static void read_strings(struct tc_list *words, const char *at, const char *end)
{
	while (at < end && *at == '"') {
		const char *const start = ++at;

		while (at < end && *at != '"')
			at += *at == '\\' ? 2 : 1;
		if (at >= end)
			return;
		const bool is_cut = tc_starts(tc_between(at, end), TC_STR("\"..."));

		tc_list_add(words, tc_between(start, at + is_cut));
		at += is_cut ? strlen("\"...") : 1;
		if (!tc_starts(tc_between(at, end), TC_STR(", ")))
			return;
		at += strlen(", ");
	}
}

/* A log that strace began by attaching has no command: a later execve is only a child's. */
static void read_strace(struct command *command, struct tc_str text)
{
	struct tc_str line = TC_STR("");
	struct tc_list arguments = { 0 };

	tc_next_piece(&text, '\n', &line);
	const char *const call = find(line, "execve(\""), *const list = find(line, ", [\"");

	if (!call || !list)
		return;
	/* The path is whole, while the first argument may be cut short. */
	read_strings(&command->words, call + strlen("execve("), line.at + line.size);
	read_strings(&arguments, list + strlen(", ["), line.at + line.size);
	for (size_t i = 1; command->words.count && i < arguments.count; i++)
		tc_list_add(&command->words, tc_str_of(arguments.items[i]));
	tc_list_free(&arguments);
}

static struct command command_in(const struct source *source, const char *path)
{
	struct command command = { 0 };
	struct tc_start head = { 0 };

	tc_read_start(&head, path, HEAD_SIZE);
	(is_of_strace(source) ? read_strace : read_dftracer)(&command, tc_content(&head.text));
	tc_buf_free(&head.text);
	return command;
}

void put_program(struct tc_buf *out, const struct job *job)
{
	struct command first = { 0 };
	size_t files = 0;

	FOR_SOURCES (source, job) {
		if (source->format != TC_DFTRACER && !is_of_strace(source))
			continue;
		for (size_t i = 0; i < source->paths.count && files++ < MOST_FILES; i++) {
			struct command next = command_in(source, source->paths.items[i]);

			if (next.words.count && (!first.words.count || next.start < first.start)) {
				tc_list_free(&first.words);
				first = next;
			} else {
				tc_list_free(&next.words);
			}
		}
	}
	put_command_line(out, &first.words);
	tc_list_free(&first.words);
}

/* Any clock may happen to read like a date, so the tracer must be one that uses the calendar's. */
static bool may_use_calendar(const struct source *source)
{
	struct tc_start head = { 0 };

	if (source->format != TC_CHROME_JSON || !source->paths.count)
		return source->format == TC_DFTRACER || is_of_strace(source);
	tc_read_start(&head, source->paths.items[0], HEAD_SIZE);
	const bool is_dated = find(tc_content(&head.text), "\"baseTimeNanoseconds\"") ||
			      find(tc_content(&head.text), "\"schemaVersion\""); /* PyTorch's */

	tc_buf_free(&head.text);
	return is_dated;
}

void put_day(struct tc_buf *out, const struct job *job, int64_t start_ns)
{
	const time_t seconds = start_ns / 1000000000;
	char text[sizeof("2000-01-01T00:00:00Z")];
	struct tm date;

	if (seconds >= FIRST_DAY && seconds < LAST_DAY && job->count &&
	    may_use_calendar(job->sources) &&
	    strftime(text, sizeof(text), "%FT%TZ", gmtime_r(&seconds, &date)))
		tc_put_text(out, "date", text);
}
