#include "preview.h"

#include "parsers/lib/parser.h"

/* How far to parse. */
enum goal { LATE_LABELS = 1, FIRST_TIME = 2, FIRST_HOST = 4, UNIT = 8, EVERYTHING = 16 };

struct foreseen_thread {
	uint32_t labels[LABELS]; /* numbers in preview.labels, plus 1 */
	uint64_t version;	 /* of the metadata, when they were last looked for */
	int64_t last_pair_time;
	bool has_pairs, out_of_order;
	bool has_skimmed_labels;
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

static void note_event(struct preview *preview, const struct event *event)
{
	struct trace *const trace = metadata_trace(&preview->metadata);

	if (preview->skim.needs_events)
		note_labels(preview, event->thread);
	if (!trace->first_time)
		parse_time(tc_get(event->record, TS), preview->metadata.unit, &trace->first_time);
	if (is_begin(event->phase) || is_end(event->phase))
		note_order(preview, event);
	if (event->phase != 'X')
		return;
	if (is_datacrumbs_python(event))
		weigh_unit(&preview->unit, event);
	if (!trace->first_host &&
	    is_of_host(tc_role_of(&preview->roles, tc_unquoted(tc_get(event->record, CAT))),
		       event->record)) {
		trace->first_host = event->thread + 1;
		threads_mark_host(&preview->metadata.threads, event);
	}
}

static uint32_t goals_met(const struct preview *preview)
{
	const struct trace *const trace = metadata_trace(&preview->metadata);

	return (tc_consumed(preview->tool->in) >= preview->skim.labels_end ? LATE_LABELS : 0) |
	       (trace->first_time ? FIRST_TIME : 0) | (trace->first_host ? FIRST_HOST : 0) |
	       (preview->unit.spans == UNIT_SAMPLE ? UNIT : 0);
}

static void forget_parsed(struct preview *preview)
{
	metadata_free(&preview->metadata);
	tc_free(preview->threads);
	preview->threads = NULL;
	preview->capacity = 0;
	preview->unit = (struct unit_evidence){ 0 };
	preview->asyncs_out_of_order = false;
	preview->last_async_time = INT64_MIN;
}

static bool start_pass(struct preview *preview)
{
	if (!tc_start_preview(preview->tool->in))
		return false;
	reader_start_file(&preview->reader);
	return true;
}

/* Parses the file from its start, until this goal and the earlier ones are met. */
static void parse_for(struct preview *preview, enum goal goal)
{
	struct metadata *const metadata = &preview->metadata;
	struct tc_record record;

	/* A file that holds many traces must not be parsed again for each of them. */
	if (preview->current->threads.trace > 1)
		goal = EVERYTHING;
	if (preview->goals & (goal | EVERYTHING) || !start_pass(preview))
		return;
	preview->goals |= goal;
	forget_parsed(preview);
	metadata->keeps_first_hash = true;
	metadata_start_file(metadata);
	while ((preview->goals & ~goals_met(preview) ||
		metadata->threads.trace < preview->current->threads.trace) &&
	       reader_next(&preview->reader, &record)) {
		struct event event;

		metadata_place(metadata, &preview->reader, &record, &event);
		if (event.phase == 'M')
			metadata_read(metadata, preview->tool, &event);
		else
			note_event(preview, &event);
	}
	for (uint32_t thread = 0;
	     preview->skim.needs_events && thread < metadata->threads.by_id.keys.count; thread++)
		note_labels(preview, thread);
	tc_end_preview(preview->tool->in);
}

static void skim_once(struct preview *preview)
{
	if (preview->is_skimmed || !start_pass(preview))
		return;
	preview->is_skimmed = true;
	skim_file(&preview->skim, &preview->reader, preview->is_hasty);
	tc_end_preview(preview->tool->in);
}

static void forget_file(struct preview *preview)
{
	forget_parsed(preview);
	skim_free(&preview->skim);
	tc_intern_free(&preview->labels);
	preview->goals = 0;
	preview->is_skimmed = false;
}

void preview_init(struct preview *preview, struct tc_tool *t, const struct metadata *current)
{
	*preview = (struct preview){ .tool = t, .current = current, .reader.is_quiet = true };
	reader_init(&preview->reader, t);
}

void preview_start_file(struct preview *preview, bool wants_labels)
{
	forget_file(preview);
	if (!wants_labels || tc_file_is_live(preview->tool->in) ||
	    !may_have_late_label(&preview->reader))
		return;
	skim_once(preview);
	if (preview->skim.needs_events && preview->skim.labels_end)
		parse_for(preview, LATE_LABELS);
}

void preview_expect(const struct preview *preview)
{
	struct tc_tool *const t = preview->tool;
	struct tc_message about = tc_at_line(t->in, TC_FAILURE);

	about.code = TC_TOO_HASTY;
	if (preview->skim.is_partial && tc_consumed(t->in) > HORIZON)
		tc_tell(&t->log, about,
			"earlier records may lack what this tells; run again without --hasty");
}

/* A device's host may be known to this pass alone. Both number their threads alike. */
static void take_skimmed_labels(struct preview *preview, uint32_t number)
{
	const struct threads *const threads = number < preview->current->threads.by_id.keys.count ?
						      &preview->current->threads :
						      &preview->metadata.threads;
	struct foreseen_thread *const thread = foreseen(preview, number);

	thread->has_skimmed_labels = true;
	for (enum label label = 0; label < LABELS; label++) {
		const struct tc_str value = skim_label(&preview->skim, threads, number, label);

		if (value.size && !thread->labels[label] &&
		    (label == RANK || !preview->skim.needs_events))
			thread->labels[label] = tc_intern(&preview->labels, value) + 1;
	}
}

struct tc_str preview_label(struct preview *preview, uint32_t thread, enum label label)
{
	if (!preview->is_skimmed)
		return TC_STR("");
	if (!foreseen(preview, thread)->has_skimmed_labels)
		take_skimmed_labels(preview, thread);
	const uint32_t number = preview->threads[thread].labels[label];

	return number ? tc_interned(&preview->labels, number - 1) : TC_STR("");
}

struct tc_str preview_hash(struct preview *preview, enum hash_kind kind, struct tc_str hash)
{
	parse_for(preview, EVERYTHING);
	return dictionary_get(&preview->metadata.hashes[kind], hash);
}

/* What another pass has found of the current trace. */
static const struct trace *trace_in(const struct preview *preview, const struct metadata *pass)
{
	static const struct trace unknown;
	const uint32_t number = preview->current->threads.trace;

	return number < pass->traces_capacity ? &pass->traces[number] : &unknown;
}

static const struct envelope *whole_envelope(struct preview *preview)
{
	skim_once(preview);
	return &trace_in(preview, &preview->skim.metadata)->envelope;
}

int64_t preview_base(struct preview *preview)
{
	const struct envelope *const so_far = &metadata_trace(preview->current)->envelope;

	return so_far->has_base ? so_far->base : whole_envelope(preview)->base;
}

int64_t preview_world_size(struct preview *preview)
{
	const int64_t so_far = metadata_trace(preview->current)->envelope.world_size;

	return so_far ? so_far : whole_envelope(preview)->world_size;
}

struct tc_str preview_model(struct preview *preview)
{
	const char *const so_far = metadata_trace(preview->current)->envelope.model;

	return tc_str_of(*so_far ? so_far : whole_envelope(preview)->model);
}

int64_t preview_first_time(struct preview *preview)
{
	parse_for(preview, FIRST_TIME);
	return trace_in(preview, &preview->metadata)->first_time;
}

const struct threads *preview_first_host(struct preview *preview, uint32_t *thread)
{
	parse_for(preview, FIRST_HOST);
	const uint32_t host = trace_in(preview, &preview->metadata)->first_host;

	*thread = host - 1;
	return host ? &preview->metadata.threads : NULL;
}

const struct threads *preview_threads(struct preview *preview)
{
	parse_for(preview, EVERYTHING);
	return preview->goals & EVERYTHING ? &preview->metadata.threads :
					     &preview->current->threads;
}

bool preview_has_nanoseconds(struct preview *preview)
{
	parse_for(preview, UNIT);
	return shows_nanoseconds(&preview->unit);
}

bool preview_out_of_order(struct preview *preview, const struct event *event)
{
	parse_for(preview, EVERYTHING);
	return is_on_thread(event->phase) ? foreseen(preview, event->thread)->out_of_order :
					    preview->asyncs_out_of_order;
}

void preview_free(struct preview *preview)
{
	forget_file(preview);
	reader_free(&preview->reader);
}
