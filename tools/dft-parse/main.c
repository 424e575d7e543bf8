/* tc-dft-parse: DFTracer, DataCrumbs and Chrome traces to records. Holds names and open pairs. */
#include "clock.h"
#include "lives.h"
#include "memory/lib/spill.h"
#include "pairs.h"
#include "repeats.h"

#include <inttypes.h>

struct parser {
	struct tc_tool tool;
	struct clock clock;
	struct reader reader;
	struct metadata metadata;
	struct preview preview;
	struct writer writer;
	struct pairs pairs;
	struct repeats repeats;
	struct job job;
	struct lives lives;
	uint64_t guessed_units;
	bool follows_statistics; /* the latest begin was a row of dftracer_aggregator */
};

/* Complete events that are no calls: clang's sums by name, and Bazel's path through its actions. */
static void classify_chrome_span(struct event *event)
{
	const struct tc_record *const record = event->record;

	if (tc_has(record, ARG_AVG_MS) && tc_starts(tc_get(record, NAME), TC_STR("\"Total ")) &&
	    tc_to_int(tc_get(record, ARG_COUNT), &event->count) && event->count >= 0)
		event->kind = TC_AGGREGATE;
	else if (TC_IS(tc_get(record, CAT), "\"critical path component\""))
		event->kind = TC_ASYNC;
}

static void read_span(struct parser *p, struct event *event, struct thread *thread,
		      const struct process *process)
{
	if (!clock_read_span(&p->clock, event))
		return;
	/* Work on a device has no caller whose end could close it. */
	if (TC_UNLIKELY(event->dur < 0) && !devices_may_hold(&p->writer.devices, event)) {
		pairs_add_endless(&p->pairs, event);
		return;
	}
	event->dur = TC_MAX(event->dur, 0);
	if (event->is_chrome) {
		classify_chrome_span(event);
	} else if (!is_datacrumbs_python(event) && is_repeat(&p->repeats, event)) {
		tc_mend(&p->tool,
			"left out lines that repeat earlier ones, as forked workers write them");
		return;
	}
	thread->last_time = TC_MAX(thread->last_time, event->start + event->dur);
	if (lives_see(&p->lives, process, event))
		return;
	/* DFTracer and DataCrumbs write no begins. */
	if (event->kind == TC_SPAN && (event->is_chrome || p->pairs.halves.count))
		pairs_see_span(&p->pairs, event);
	write_event(&p->writer, event);
}

/* Sets `count`. A `field` of 0 stands for one call. */
static bool read_count(struct parser *p, struct event *event, tc_field field)
{
	event->count = 1;
	return !field ||
	       (tc_to_int(tc_get(event->record, field), &event->count) && event->count >= 0) ||
	       tc_skip(&p->tool, "its count of calls is not a whole number");
}

/* A counter record is an aggregate if it has one writer's count of calls and their time. */
__attribute__((noinline)) static void read_counter(struct parser *p, struct event *event,
						   struct process *process)
{
	/* DFTracer 2.0.2 writes a row for each call, and lets the call's own `count` replace its 1.
	 */
	static const struct form {
		tc_field mark, count, time;
		bool may_be_chrome;
	} forms[] = {
		{ ARG_DFT_CNT, ARG_DFT_CNT, ARG_DUR_SUM, false },
		{ ARG_DFT_CNT, ARG_DFT_CNT, ARG_DUR, false },
		{ ARG_DFT_CNT, ARG_DFT_CNT, 0, false },
		{ ARG_COUNT, ARG_COUNT, ARG_DUR_STATS_SUM, true },
		{ ARG_COUNT_SUM, 0, ARG_DUR_SUM, false },
		{ ARG_COUNT, ARG_COUNT, ARG_DUR_SUM, false },
		{ ARG_DUR_SUM, 0, ARG_DUR_SUM, false },
		{ ARG_FREQ, ARG_FREQ, ARG_TIME, true },
		{ ARG_COUNT, ARG_COUNT, ARG_TIME, false },
		{ ARG_FREQUENCY, ARG_FREQUENCY, ARG_DURATION, false },
	};

	event->kind = TC_EVENT;
	for (const struct form *form = forms; form < forms + TC_COUNT(forms); form++) {
		const tc_field time = form->time;

		if (!tc_has(event->record, form->mark) || (time && !tc_has(event->record, time)) ||
		    (event->is_chrome && !form->may_be_chrome))
			continue;
		if (!read_count(p, event, form->count) ||
		    (time &&
		     !clock_read_total(&p->clock, event, time, time == ARG_DUR ? event->count : 1)))
			return;
		p->guessed_units += time == ARG_DURATION && p->clock.dur_unit < 0;
		event->kind = TC_AGGREGATE;
		break;
	}
	process->has_counters |= event->kind == TC_EVENT;
	if (event->kind == TC_EVENT || !lives_see(&p->lives, process, event))
		write_event(&p->writer, event);
}

/* dftracer_aggregator may write a row as a pair, whose begin has all of it. */
__attribute__((noinline)) static void read_half(struct parser *p, struct event *event,
						struct process *process)
{
	const bool ends_statistics = p->follows_statistics && event->phase == 'e';

	p->follows_statistics = event->phase == 'b' && has_statistics(event->record);
	if (p->follows_statistics)
		read_counter(p, event, process);
	else if (!ends_statistics)
		pairs_add(&p->pairs, event, preview_out_of_order(&p->preview, event));
}

static void read_event(struct parser *p, const struct tc_record *record)
{
	const bool starts_trace = p->reader.at_start;
	const bool has_envelope = p->reader.has_envelope;
	struct threads *const threads = &p->metadata.threads;
	struct event event;

	metadata_place(&p->metadata, &p->reader, record, &event);
	if (TC_UNLIKELY(starts_trace))
		clock_start_trace(&p->clock, p->reader.in_wrapper);
	if (!tc_has(record, PH)) {
		tc_skip(&p->tool, "not a trace event: it has no \"ph\"");
		return;
	}
	if (event.phase == 'M') {
		if (has_envelope || label_given_by(record) != LABELS)
			preview_expect(&p->preview);
		tc_mark_understood(p->tool.in);
		metadata_read(&p->metadata, &p->tool, &event);
		if (!event.is_chrome)
			facts_note(&p->job.so_far, threads, &event);
		return;
	}
	struct process *const process = process_of(threads, event.thread);

	if (TC_UNLIKELY(!process->has_events))
		job_meet_process(&p->job, &p->metadata, &event);
	if (!clock_read_start(&p->clock, &event))
		return;
	if (TC_UNLIKELY(event.lost_time)) {
		tc_mend(&p->tool,
			"an event whose \"ts\" is 0 has lost its time, and is written without one");
		event.kind = TC_EVENT;
		write_event(&p->writer, &event);
		return;
	}
	struct thread *const thread = &threads->by_id.values[event.thread];

	thread->has_events = process->has_events = true;
	thread->last_time = TC_MAX(thread->last_time, event.start);
	if (event.phase == 'X' && !has_statistics(record)) {
		read_span(p, &event, thread, process);
	} else if (event.phase == 'C' || event.phase == 'X') {
		read_counter(p, &event, process);
	} else if (is_begin(event.phase) || is_end(event.phase)) {
		read_half(p, &event, process);
	} else {
		event.kind = TC_EVENT;
		event.shows_phase = event.phase != 'i' && event.phase != 'I';
		write_event(&p->writer, &event);
	}
}

/* Such a document may give its base time, its rank and its names after its events. */
static bool is_piped_document(const struct tc_input *in)
{
	const struct tc_str start = tc_trim(tc_unread(in));

	return tc_file_is_live(in) && tc_starts(start, TC_STR("{")) &&
	       (memmem(start.at, start.size, "\"traceEvents\"", 13) ||
		!memmem(start.at, start.size, "\"ph\"", 4));
}

/* Waits for all of a live file, in TMPDIR, so that it can be read twice. */
static void hold_file(struct tc_tool *t)
{
	struct tc_spill copy = { 0 };

	do {
		if (!tc_spill_write(&copy, copy.size, tc_unread(t->in)))
			tc_fail_to_write(&t->log, "%s", copy.failure.at);
		tc_consume(t->in, tc_unread(t->in).size, 0);
	} while (tc_read_more(t->in));
	if (tc_ok(t) && copy.size)
		tc_replace_file(t->in, copy.fd, copy.size);
	tc_spill_close(&copy);
}

static void read_file(struct parser *p)
{
	struct tc_tool *const t = &p->tool;
	struct tc_record record;
	bool wants_labels = false;
	uint64_t late_labels = 0;

	for (enum label label = 0; label < LABELS; label++)
		wants_labels |= writes_label(t, label);
	metadata_start_file(&p->metadata);
	preview_start_file(&p->preview, wants_labels);
	reader_start_file(&p->reader);
	clock_start_file(&p->clock);
	repeats_free(&p->repeats);
	writer_start_file(&p->writer);
	while (reader_next(&p->reader, &record))
		read_event(p, &record);
	clock_check(&p->clock);
	if (!tc_ok(t))
		return;
	lives_end_file(&p->lives);
	pairs_finish(&p->pairs);
	if (p->reader.saw_damage && !tc_is_understood(t->in))
		tc_wrong_format(t->in);
	for (enum label label = 0; label < LABELS; label++)
		late_labels += writes_label(t, label) ? p->metadata.late[label] : 0;
	late_labels += p->metadata.late_bases;
	if (late_labels && tc_file_is_live(t->in))
		tc_warn_of_file(
			t,
			"ranks, names or base times that came too late for earlier records: %" PRIu64
			"; name the file instead of piping it",
			late_labels);
}

/* `file` is NULL if the count covers all files. Resets the count to 0. */
static void warn_of(struct tc_tool *t, const char *file, const char *code, uint64_t *count,
		    const char *what, const char *outcome)
{
	if (*count)
		tc_tell(&t->log, (struct tc_message){ TC_WARNING, code, file, .count = *count },
			"%s%" PRIu64 "%s", what, *count, outcome);
	*count = 0;
}

static void warn_of_doubts(struct parser *p, const char *file)
{
	struct tc_tool *const t = &p->tool;
	struct halves *const halves = &p->pairs.halves;

	warn_of(t, file, NULL, &p->pairs.too_late,
		"begins and ends out of the order of time, which may be paired wrongly: ",
		"; name the file instead of piping it");
	warn_of(t, file, TC_UNRESOLVED_HASHES, &p->writer.origins.unresolved,
		"hashes left in args, as no record names them: ",
		"; name all of the job's files, instead of piping them");
	warn_of(t, file, NULL, &halves->unfinished, "begin events without an end: ",
		"; they stop with their caller or their thread, marked \"unfinished\"");
	warn_of(t, file, NULL, &halves->unmatched,
		"end events without a begin: ", "; they are events marked \"unmatched\"");
	warn_of(t, file, NULL, &halves->misnamed,
		"end events that closed a begin of another name: ", "");
	warn_of(t, file, NULL, &p->guessed_units,
		"aggregates whose args.duration was read as microseconds: ",
		"; some DataCrumbs versions write nanoseconds, so say which with --dur-unit");
}

/* `dur_unit` is the position in --dur-unit's list, or -1. */
static void run(struct parser *p, int32_t dur_unit, bool is_hasty)
{
	reader_init(&p->reader, &p->tool);
	preview_init(&p->preview, &p->tool, &p->metadata);
	p->preview.is_hasty = is_hasty;
	p->clock.tool = &p->tool;
	p->clock.given_dur_unit = dur_unit < 0 ? -1 : 3 * dur_unit;
	p->clock.preview = &p->preview;
	p->pairs.halves.writer = &p->writer;
	p->job.tool = &p->tool;
	p->lives = (struct lives){ .writer = &p->writer, .job = &p->job };
	writer_init(&p->writer, &p->metadata, &p->preview, &p->job);
	while (tc_next_file(&p->tool)) {
		if (is_piped_document(p->tool.in))
			hold_file(&p->tool);
		read_file(p);
		if (p->job.apart) {
			warn_of_doubts(p, tc_file_name(p->tool.in));
			metadata_free(&p->metadata);
			job_forget_file(&p->job);
		}
	}
	warn_of_doubts(p, NULL);
}

int main(int argc, char **argv)
{
	struct parser p = { 0 };
	int32_t dur_unit = -1;
	bool is_hasty = false;
	const struct tc_option options[] = {
		{ "dur-unit", 0, TC_CHOICE, &dur_unit, "ns|us|ms|s",
		  "the real unit of durations, for files that mislabel it" },
		{ "apart", 0, TC_FLAG, &p.job.apart, NULL,
		  "read each file by itself, and add part, its number" },
		{ "job", 0, TC_TEXT, &p.job.list, "LIST",
		  "find names, units and ranks in the files of LIST" },
		{ "hasty", 0, TC_FLAG, &is_hasty, NULL,
		  "read a file once, and fail if a rank or name comes late" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-dft-parse",
		.about =
			"Turns DFTracer and DataCrumbs traces (.pfw) and Chrome trace-event JSON into\n"
			"records. A FILE may be compressed, or a directory of traces.",
		.example =
			"tc-dft-parse x.pfw | tc-hierarchy | tc-selftime | tc-groupby --keys cat,depth",
		.options = options,
		.fields = output_fields,
	};

	if (tc_open_parser(&p.tool, &spec, argc, argv))
		run(&p, dur_unit, is_hasty);
	reader_free(&p.reader);
	preview_free(&p.preview);
	pairs_free(&p.pairs);
	repeats_free(&p.repeats);
	lives_free(&p.lives);
	job_free(&p.job);
	metadata_free(&p.metadata);
	writer_free(&p.writer);
	return tc_close_parser(&p.tool);
}
