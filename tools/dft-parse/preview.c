#include "preview.h"

#include <stdlib.h>

/* A file of up to this size is searched where the main pass will read it, and so unpacked once. */
#define SMALL_FILE ((size_t)1 << 20)

struct foreseen_thread {
	uint32_t labels[LABELS]; /* numbers in preview.labels, plus 1 */
	uint64_t version;	 /* of the metadata, when they were last looked for */
	int64_t last_pair_time;
	bool has_pairs, out_of_order;
};

static struct foreseen_thread *foreseen(struct preview *preview, uint32_t thread)
{
	TC_GROW(preview->threads, preview->capacity, thread + (size_t)1);
	return &preview->threads[thread];
}

/* A thread may be renamed. Its earliest events get the first name under which it has any. */
static void note_labels(struct preview *preview, uint32_t number)
{
	struct foreseen_thread *const thread = foreseen(preview, number);

	if (thread->version == preview->metadata.version)
		return;
	thread->version = preview->metadata.version;
	for (enum label label = 0; label < LABELS; label++) {
		const struct tc_str value = metadata_label(&preview->metadata, number, label);

		if (value.size && !thread->labels[label])
			thread->labels[label] = tc_intern(&preview->labels, value) + 1;
	}
}

static void note_order(struct preview *preview, const struct event *event)
{
	struct foreseen_thread *const thread = foreseen(preview, event->thread);
	int64_t time;

	if (!parse_time(tc_get(event->record, TS), preview->metadata.unit, &time))
		return;
	if (is_on_thread(event->phase)) {
		thread->out_of_order |= thread->has_pairs && time < thread->last_pair_time;
		thread->last_pair_time = time;
		thread->has_pairs = true;
	} else {
		preview->asyncs_out_of_order |= time < preview->last_async_time;
		preview->last_async_time = time;
	}
}

static void note_host(struct preview *preview, const struct event *event)
{
	struct trace *const trace = metadata_trace(&preview->metadata);

	if (trace->first_host ||
	    !is_of_host(role_of(&preview->roles, event->record), event->record))
		return;
	trace->first_host = event->thread + 1;
	threads_mark_host(&preview->metadata.threads, event);
}

static void read_through(struct preview *preview)
{
	struct metadata *const metadata = &preview->metadata;
	struct tc_record record;

	if (preview->done || !tc_start_preview(preview->tool->in))
		return;
	preview->done = true;
	preview->last_async_time = INT64_MIN;
	preview->reader.is_quiet = metadata->keeps_first_hash = true;
	reader_start_file(&preview->reader, preview->tool);
	metadata_start_file(metadata);
	while (reader_next(&preview->reader, &record)) {
		const struct event event = metadata_place(metadata, &preview->reader, &record);

		if (event.phase == 'M')
			metadata_read(metadata, preview->tool, &event);
		else
			note_labels(preview, event.thread);
		if (event.phase == 'X')
			note_host(preview, &event);
		if (is_begin(event.phase) || is_end(event.phase))
			note_order(preview, &event);
	}
	for (uint32_t thread = 0; thread < metadata->threads.thread_keys.count; thread++)
		note_labels(preview, thread);
	tc_end_preview(preview->tool->in);
}

/* Only a line that is one whole event can be ruled out. */
static bool line_may_give_label(struct preview *preview, struct tc_str line)
{
	struct tc_record record;

	line = tc_trim(line);
	line.size -= tc_ends(line, TC_STR(","));
	if (!tc_scan(&preview->reader.scanner, line, &record) || !tc_has(&record, PH))
		return true;
	return phase_of(&record) == 'M' && label_given_by(&record) != LABELS;
}

/* Searches whole lines from `at` on. */
static bool lines_may_give_label(struct preview *preview, struct tc_str lines, const char *at)
{
	const char *const end = lines.at + lines.size;

	while ((at = tc_find_either(tc_between(at, end), "\"rank\"", "_name\""))) {
		const struct tc_str before = tc_between(lines.at, at);

		if (*at++ == '_' && !tc_ends(before, TC_STR("\"thread")) &&
		    !tc_ends(before, TC_STR("\"process")))
			continue;
		const char *const previous = memrchr(before.at, '\n', before.size);
		const char *const newline = memchr(at, '\n', (size_t)(end - at));

		at = newline ? newline : end;
		if (line_may_give_label(preview, tc_between(previous ? previous : lines.at, at)))
			return true;
	}
	return false;
}

/* Labels before the first "ts" come before every event. `in_header` says that it is yet to come. */
static bool may_give_late_label(struct preview *preview, struct tc_str lines, bool *in_header)
{
	const char *const start = *in_header ? memmem(lines.at, lines.size, "\"ts\"", 4) : lines.at;

	*in_header = !start;
	return start && lines_may_give_label(preview, lines, start);
}

static bool file_may_give_late_label(struct preview *preview)
{
	struct tc_input *const in = preview->tool->in;
	bool in_header = true;

	while (tc_read_more(in)) {
		const struct tc_str text = tc_unread(in);
		const char *const last = memrchr(text.at, '\n', text.size);

		if (!last && text.size > SMALL_FILE)
			return true; /* a document on one line is not worth a second way to search
				      */
		if (last && may_give_late_label(preview, tc_between(text.at, last), &in_header))
			return true;
		tc_consume(in, last ? (size_t)(last + 1 - text.at) : 0, 0);
	}
	return may_give_late_label(preview, tc_unread(in), &in_header);
}

static bool needs_labels_ahead(struct preview *preview)
{
	struct tc_input *const in = preview->tool->in;
	const struct tc_str start = tc_peek_quietly(in, SMALL_FILE);
	bool in_header = true;

	if (start.size < SMALL_FILE)
		return may_give_late_label(preview, start, &in_header);
	tc_start_preview(in);
	const bool needs = file_may_give_late_label(preview);

	tc_end_preview(in);
	return needs;
}

static void forget_file(struct preview *preview)
{
	metadata_free(&preview->metadata);
	tc_intern_free(&preview->labels);
	free(preview->threads);
	preview->threads = NULL;
	preview->capacity = 0;
	preview->done = preview->asyncs_out_of_order = false;
}

void preview_start_file(struct preview *preview, bool wants_labels)
{
	forget_file(preview);
	if (!preview->reader.scanner.names.count)
		event_want_fields(&preview->reader.scanner);
	if (wants_labels && !tc_file_is_live(preview->tool->in) && needs_labels_ahead(preview))
		read_through(preview);
}

struct tc_str preview_label(const struct preview *preview, uint32_t thread, enum label label)
{
	const uint32_t number =
		thread < preview->capacity ? preview->threads[thread].labels[label] : 0;

	return number ? tc_interned(&preview->labels, number - 1) : TC_STR("");
}

struct tc_str preview_hash(struct preview *preview, enum hash_kind kind, struct tc_str hash)
{
	read_through(preview);
	return dictionary_get(&preview->metadata.hashes[kind], hash);
}

static const struct trace *whole_trace(struct preview *preview, uint32_t number)
{
	static const struct trace unknown;

	read_through(preview);
	return number < preview->metadata.traces_capacity ? &preview->metadata.traces[number] :
							    &unknown;
}

int64_t preview_base(struct preview *preview, const struct metadata *current)
{
	const struct envelope *const so_far = &metadata_trace(current)->envelope;

	return so_far->has_base ? so_far->base :
				  whole_trace(preview, current->threads.trace)->envelope.base;
}

int64_t preview_world_size(struct preview *preview, const struct metadata *current)
{
	const int64_t so_far = metadata_trace(current)->envelope.world_size;

	return so_far ? so_far : whole_trace(preview, current->threads.trace)->envelope.world_size;
}

const struct threads *preview_first_host(struct preview *preview, uint32_t trace, uint32_t *thread)
{
	const uint32_t host = whole_trace(preview, trace)->first_host;

	*thread = host - 1;
	return host ? &preview->metadata.threads : NULL;
}

bool preview_out_of_order(struct preview *preview, const struct event *event)
{
	read_through(preview);
	return is_on_thread(event->phase) ? foreseen(preview, event->thread)->out_of_order :
					    preview->asyncs_out_of_order;
}

void preview_free(struct preview *preview)
{
	forget_file(preview);
	reader_free(&preview->reader);
}
