#include "skim.h"

#include "memory/lib/ceiling.h"
#include "walk.h"

#include <sys/stat.h>

/*
 * A file of lines is held in memory while it is searched, and so unpacked once. It is not tried if
 * it would hardly fit at this ratio of packing.
 */
#define PACKING 10
#define HELD_IN_LITTLE_MEMORY ((size_t)4 << 20)
#define MAX_FALSE_STARTS 16

/* Text to search for: pieces of the names of labels, then of the keys around a trace's events. */
static const char *const needles[] = { "\"rank\"", "d_name", "s_name", "Events",
				       "TimeNa",   "OfTime", "edInfo" };
#define LABEL_NEEDLES 3

/* Only a line that is one whole event can be ruled out. */
static bool line_may_give_label(struct reader *reader, struct tc_str line)
{
	struct tc_record record;

	line = tc_trim(line);
	line.size -= tc_ends(line, TC_STR(","));
	if (!tc_scan(&reader->scanner, line, &record) || !tc_has(&record, PH))
		return true;
	return phase_of(&record) == 'M' && label_given_by(&record) != LABELS;
}

/* Searches whole lines from `at` on. */
static bool lines_may_give_label(struct reader *reader, struct tc_str lines, const char *at)
{
	const char *const end = lines.at + lines.size;

	while ((at = tc_find_any(tc_between(at, end), needles, LABEL_NEEDLES))) {
		const char *const previous = memrchr(lines.at, '\n', (size_t)(at - lines.at));
		const char *const newline = memchr(at, '\n', (size_t)(end - at));

		at = newline ? newline : end;
		if (line_may_give_label(reader, tc_between(previous ? previous : lines.at, at)))
			return true;
	}
	return false;
}

bool may_have_late_label(struct reader *reader)
{
	struct tc_input *const in = reader->tool->in;
	struct tc_str text = tc_peek_quietly(in, TC_BLOCK_SIZE);
	const char *const first_time = memmem(text.at, text.size, "\"ts\"", 4);
	/* Labels before the first "ts" come before every event. */
	size_t searched = first_time ? (size_t)(first_time - text.at) : 0;
	const size_t most = tc_keep_freed_memory() ? TC_KEPT_MEMORY : HELD_IN_LITTLE_MEMORY;
	struct stat file;

	if ((stat(tc_file_name(in), &file) == 0 && (size_t)file.st_size > most / PACKING) ||
	    memmem(text.at, searched, "\"traceEvents\"", strlen("\"traceEvents\"")))
		return true;
	while (text.size < most) {
		const size_t held = text.size;

		text = tc_peek_quietly(in, held + 1);
		if (text.size == held)
			return lines_may_give_label(reader, text, text.at + searched);
		const char *const last = memrchr(text.at + searched, '\n', text.size - searched);

		if (!last ||
		    lines_may_give_label(reader, tc_between(text.at, last), text.at + searched))
			return true;
		searched = (size_t)(last - text.at);
	}
	return true;
}

static bool follows_event(const char *start, const char *brace)
{
	while (brace > start && (is_blank(brace[-1]) || brace[-1] == ','))
		brace--;
	return brace > start && brace[-1] == '}';
}

/* Where the last whole event that starts before `limit` starts, if that is easily told; or 0. */
static size_t last_event_before(struct reader *reader, struct tc_str text, size_t limit)
{
	const char *const end = text.at + text.size;
	struct tc_record record;
	const char *brace;

	for (size_t tried = 0;
	     tried < MAX_FALSE_STARTS && (brace = memrchr(text.at, '{', limit));) {
		limit = (size_t)(brace - text.at);
		if (!follows_event(text.at, brace))
			continue;
		if (tc_scan_known(&reader->scanner, tc_between(brace, end), &record) &&
		    tc_has(&record, PH))
			return limit;
		tried++;
	}
	return 0;
}

static struct tc_str key_of(struct skim *skim, uint32_t trace, enum label label, struct tc_str pid,
			    struct tc_str tid)
{
	skim->key.size = 0;
	tc_put(&skim->key, TC_BYTES(trace));
	tc_put_char(&skim->key, (char)label);
	tc_put(&skim->key, pid);
	tc_put_char(&skim->key, '\n');
	tc_put(&skim->key, label == THREAD_NAME ? tid : TC_STR(""));
	return tc_content(&skim->key);
}

/* Finds the label of a thread's earliest events: the last one in the first run of labels. */
static void note_label(struct skim *skim, const struct event *event, enum label label)
{
	const struct tc_record *const record = event->record;
	const struct tc_str key =
		key_of(skim, skim->metadata.threads.trace, label, tc_unquoted(tc_get(record, PID)),
		       tc_unquoted(tc_get(record, TID)));

	skim->needs_events |= label == RANK || !event->is_chrome;
	if (dictionary_get(&skim->labels, key).size || !dictionary_get_old(&skim->labels, key).size)
		dictionary_set(&skim->labels, key, tc_get(record, ARG_NAME));
}

/* Reads at least one record, and on to that offset and through the metadata there. */
static bool read_past(struct skim *skim, struct reader *reader, int64_t offset)
{
	struct tc_input *const in = reader->tool->in;
	struct tc_record record;

	while (reader_next(reader, &record)) {
		struct event event;

		start_event(&event, &record, reader->is_json);
		const enum label label = event.phase == 'M' ? label_given_by(&record) : LABELS;

		metadata_follow_reader(&skim->metadata, reader);
		if (label != LABELS) {
			note_label(skim, &event, label);
			skim->labels_end = tc_consumed(in);
		} else if (event.phase != 'M') {
			dictionary_next_file(&skim->labels);
			if (tc_consumed(in) > offset)
				return true;
		}
	}
	return false;
}

void skim_file(struct skim *skim, struct reader *reader, bool is_hasty)
{
	struct tc_input *const in = reader->tool->in;
	int64_t offset = 0;

	metadata_start_file(&skim->metadata);
	for (bool is_first = true; read_past(skim, reader, offset); is_first = false) {
		if (is_first)
			skim->labels_end = 0;
		skim->is_partial = is_hasty && !reader->is_json && tc_consumed(in) > HORIZON;
		if (skim->is_partial)
			return;
		const struct tc_str text = tc_unread(in);
		const char *const word = tc_find_any(text, needles, TC_COUNT(needles));
		const size_t limit = word ? (size_t)(word - text.at) : text.size;

		offset = tc_consumed(in) + (int64_t)limit;
		tc_consume(in, last_event_before(reader, text, limit), 0);
	}
}

struct tc_str skim_label(struct skim *skim, const struct threads *threads, uint32_t thread,
			 enum label label)
{
	const struct process *const process = process_of(threads, thread);
	const struct tc_str tid = threads_text(threads, threads->by_id.values[thread].tid);
	const uint32_t trace = process->trace;

	if (label == RANK)
		return trace < skim->metadata.traces_capacity && skim->metadata.traces[trace].rank ?
			       threads_text(&skim->metadata.threads,
					    skim->metadata.traces[trace].rank) :
			       TC_STR("");
	const struct tc_str value =
		dictionary_get_old(&skim->labels, key_of(skim, trace, label,
							 threads_text(threads, process->pid), tid));

	/* uftrace gives a thread's tid as the pid of its name. */
	return value.size || label != THREAD_NAME ?
		       value :
		       dictionary_get_old(&skim->labels,
					  key_of(skim, trace, label, tid, TC_STR("")));
}

void skim_free(struct skim *skim)
{
	metadata_free(&skim->metadata);
	dictionary_free(&skim->labels);
	tc_buf_free(&skim->key);
	*skim = (struct skim){ 0 };
}
