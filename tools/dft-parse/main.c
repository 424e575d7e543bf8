/* tc-dft-parse: DFTracer, DataCrumbs and Chrome traces to records. Holds names and open pairs. */
#include "clock.h"
#include "hierarchy/lib/spill.h"
#include "pairs.h"
#include "repeats.h"

#include <inttypes.h>
#include <stdlib.h>

struct parser {
	struct tc_tool tool;
	struct clock clock;
	struct reader reader;
	struct metadata metadata;
	struct preview preview;
	struct writer writer;
	struct pairs pairs;
	struct repeats repeats;
	uint64_t guessed_units;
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

static void read_span(struct parser *p, struct event *event, struct thread *thread)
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
	/* DFTracer and DataCrumbs write no begins. */
	if (event->kind == TC_SPAN && (event->is_chrome || p->pairs.halves.count))
		pairs_see_span(&p->pairs, event);
	write_event(&p->writer, event);
}

/* A counter record is an aggregate if it has one writer's count of calls and their time. */
static void read_counter(struct parser *p, struct event *event)
{
	static const struct {
		tc_field count, time;
	} forms[] = {
		{ ARG_DFT_CNT, ARG_DUR_SUM }, { ARG_DFT_CNT, ARG_DUR },
		{ ARG_DFT_CNT, 0 },	      { ARG_FREQ, ARG_TIME },
		{ ARG_COUNT, ARG_TIME },      { ARG_FREQUENCY, ARG_DURATION },
	};

	event->kind = TC_EVENT;
	for (size_t i = 0; i < TC_COUNT(forms) && event->kind == TC_EVENT; i++) {
		const tc_field time = forms[i].time;

		if (!tc_has(event->record, forms[i].count) ||
		    (time && !tc_has(event->record, time)) ||
		    (event->is_chrome && forms[i].count != ARG_FREQ))
			continue;
		if (!tc_to_int(tc_get(event->record, forms[i].count), &event->count) ||
		    event->count < 0) {
			tc_skip(&p->tool, "its count of calls is not a whole number");
			return;
		}
		if (time &&
		    !clock_read_total(&p->clock, event, time, time == ARG_DUR ? event->count : 1))
			return;
		p->guessed_units += time == ARG_DURATION && p->clock.dur_unit < 0;
		event->kind = TC_AGGREGATE;
	}
	write_event(&p->writer, event);
}

static void read_event(struct parser *p, const struct tc_record *record)
{
	const bool starts_trace = p->reader.at_start;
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
		tc_mark_understood(p->tool.in);
		metadata_read(&p->metadata, &p->tool, &event);
		return;
	}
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

	thread->has_events = process_of(threads, event.thread)->has_events = true;
	thread->last_time = TC_MAX(thread->last_time, event.start);
	if (event.phase == 'X') {
		read_span(p, &event, thread);
	} else if (event.phase == 'C') {
		read_counter(p, &event);
	} else if (is_begin(event.phase) || is_end(event.phase)) {
		pairs_add(&p->pairs, &event, preview_out_of_order(&p->preview, &event));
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
		"; a split trace needs all its files, in order, and not through a pipe");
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
static void run(struct parser *p, int32_t dur_unit)
{
	reader_init(&p->reader, &p->tool);
	preview_init(&p->preview, &p->tool, &p->metadata);
	p->clock.tool = &p->tool;
	p->clock.given_dur_unit = dur_unit < 0 ? -1 : 3 * dur_unit;
	p->clock.preview = &p->preview;
	p->pairs.halves.writer = &p->writer;
	writer_init(&p->writer, &p->metadata, &p->preview);
	while (tc_next_file(&p->tool)) {
		if (is_piped_document(p->tool.in))
			hold_file(&p->tool);
		read_file(p);
		if (p->writer.origins.apart) {
			warn_of_doubts(p, tc_file_name(p->tool.in));
			metadata_free(&p->metadata);
		}
	}
	warn_of_doubts(p, NULL);
}

int main(int argc, char **argv)
{
	struct parser p = { 0 };
	int32_t dur_unit = -1;
	const struct tc_option options[] = {
		{ "dur-unit", 0, TC_CHOICE, &dur_unit, "ns|us|ms|s",
		  "the real unit of durations, for files that mislabel it" },
		{ "apart", 0, TC_FLAG, &p.writer.origins.apart, NULL,
		  "read each file by itself, and add part, its number" },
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
		run(&p, dur_unit);
	reader_free(&p.reader);
	preview_free(&p.preview);
	pairs_free(&p.pairs);
	repeats_free(&p.repeats);
	metadata_free(&p.metadata);
	writer_free(&p.writer);
	return tc_close(&p.tool);
}
