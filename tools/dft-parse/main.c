/* tc-dft-parse: DFTracer, DataCrumbs and Chrome traces to records. Holds names and open pairs. */
#include "pairs.h"
#include "repeats.h"

#include <inttypes.h>
#include <stdlib.h>

struct parser {
	struct tc_tool tool;
	int32_t dur_unit; /* the position in --dur-unit's list, or -1 */
	struct reader reader;
	struct metadata metadata;
	struct preview preview;
	struct writer writer;
	struct pairs pairs;
	struct repeats repeats;
	int64_t base; /* of the current trace's times */
	uint64_t guessed_units;
};

static inline bool read_time(struct parser *p, const struct tc_record *record, tc_field field,
			     int32_t unit, int64_t *ns)
{
	const struct tc_str value = tc_get(record, field);

	if (parse_time(value, unit, ns))
		return true;
	const struct tc_str name = tc_scanner_name(&p->reader.scanner, field);

	if (value.size)
		tc_skip(&p->tool, "\"%.*s\" is %.*s: not a number, or beyond 292 years",
			TC_SHOW(name), TC_SHOW(value));
	else
		tc_skip(&p->tool, "the event has no \"%.*s\"", TC_SHOW(name));
	return false;
}

/* Sets event->dur to `calls` times a field. */
static inline bool read_duration(struct parser *p, struct event *event, tc_field field,
				 int64_t calls)
{
	const int32_t unit = field == ARG_TIME ? SECONDS :
			     p->dur_unit < 0   ? p->metadata.unit :
						 3 * p->dur_unit;
	int64_t end;

	if (!read_time(p, event->record, field, unit, &event->dur))
		return false;
	if (event->dur < 0 || __builtin_mul_overflow(event->dur, calls, &event->dur) ||
	    __builtin_add_overflow(event->start, event->dur, &end))
		return tc_skip(&p->tool,
			       "the event's duration is negative, or ends beyond 292 years");
	return true;
}

/* clang's sums by name are complete events, but no calls. */
static void classify_chrome_span(struct event *event)
{
	const struct tc_record *const record = event->record;
	const struct tc_str name = tc_unquoted(tc_get(record, NAME));

	if (tc_has(record, ARG_AVG_MS) && tc_starts(name, TC_STR("Total ")) &&
	    tc_to_int(tc_get(record, ARG_COUNT), &event->count) && event->count >= 0)
		event->kind = TC_AGGREGATE;
}

static void read_span(struct parser *p, struct event *event, struct thread *thread)
{
	const struct tc_record *const record = event->record;

	event->dur = 0;
	event->as_written = p->metadata.unit == MICROSECONDS && p->dur_unit < 0 && !p->base;
	/* A dur of null, which NaN is mended to, is not one that was left out. */
	if (record->layout->fields & TC_BIT(DUR) && !read_duration(p, event, DUR, 1))
		return;
	if (event->is_chrome)
		classify_chrome_span(event);
	else
		repeats_see(&p->repeats, event, p->writer.apart ? 0 : tc_file_number(p->tool.in),
			    event->start + event->dur <= thread->last_time);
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
		if (time && !read_duration(p, event, time, time == ARG_DUR ? event->count : 1))
			return;
		p->guessed_units += time == ARG_DURATION && p->dur_unit < 0;
		event->kind = TC_AGGREGATE;
	}
	write_event(&p->writer, event);
}

/* A time since 1970 has had its base added already, by a program that rewrote the trace. */
static inline bool add_base(struct parser *p, int64_t *time)
{
	if (!p->base || (p->base > 30 * YEAR && *time >= p->base))
		return true;
	return !__builtin_add_overflow(*time, p->base, time) ||
	       tc_skip(&p->tool, "with the trace's base time, the event is beyond 292 years");
}

static void read_event(struct parser *p, const struct tc_record *record)
{
	const bool starts_trace = p->reader.at_start;
	struct event event = metadata_place(&p->metadata, &p->reader, record);
	struct threads *const threads = &p->metadata.threads;

	if (TC_UNLIKELY(starts_trace))
		p->base = p->reader.in_wrapper ? preview_base(&p->preview, &p->metadata) : 0;
	if (!tc_has(record, PH)) {
		tc_skip(&p->tool, "not a trace event: it has no \"ph\"");
		return;
	}
	if (event.phase == 'M') {
		tc_mark_understood(p->tool.in);
		metadata_read(&p->metadata, &p->tool, &event);
		return;
	}
	if (!read_time(p, record, TS, p->metadata.unit, &event.start) || !add_base(p, &event.start))
		return;
	struct thread *const thread = &threads->threads[event.thread];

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

static void read_file(struct parser *p)
{
	struct tc_tool *const t = &p->tool;
	struct tc_record record;
	bool wants_labels = false;
	uint64_t late_labels = 0;

	for (enum label label = 0; label < LABELS; label++)
		wants_labels |= writes_label(&p->writer, label);
	preview_start_file(&p->preview, wants_labels);
	p->base = 0;
	reader_start_file(&p->reader, t);
	metadata_start_file(&p->metadata);
	writer_start_file(&p->writer);
	while (reader_next(&p->reader, &record))
		read_event(p, &record);
	if (!tc_ok(t))
		return;
	pairs_finish(&p->pairs);
	for (enum label label = 0; label < LABELS; label++)
		late_labels += writes_label(&p->writer, label) ? p->metadata.late[label] : 0;
	if (late_labels && tc_file_is_live(t->in))
		tc_warn(t,
			"%s: ranks or names that came too late for earlier records: %" PRIu64
			"; name the file instead of piping it",
			tc_file_name(t->in), late_labels);
}

/* `file` is NULL if the count is of all files. It starts again from 0. */
static void warn_of(struct tc_tool *t, const char *file, uint64_t *count, const char *what,
		    const char *outcome)
{
	if (*count)
		tc_warn(t, "%s%s%s%" PRIu64 "%s", file ? file : "", file ? ": " : "", what, *count,
			outcome);
	*count = 0;
}

static void warn_of_doubts(struct parser *p, const char *file)
{
	struct tc_tool *const t = &p->tool;
	struct halves *const halves = &p->pairs.halves;

	warn_of(t, file, &p->pairs.too_late,
		"begins and ends out of the order of time, which may be paired wrongly: ",
		"; name the file instead of piping it");
	warn_of(t, file, &p->writer.unresolved, "hashes left in args, as no record names them: ",
		"; a split trace needs all its files, in order, and not through a pipe");
	warn_of(t, file, &p->repeats.count,
		"lines that repeat an earlier one, as forked workers do: at least ",
		"; they were kept, and awk '!seen[$0]++' drops them");
	warn_of(t, file, &halves->unfinished, "begin events without an end: ",
		"; they stop with their caller or their thread, marked \"unfinished\"");
	warn_of(t, file, &halves->unmatched,
		"end events without a begin: ", "; they are events marked \"unmatched\"");
	warn_of(t, file, &halves->misnamed, "end events that closed a begin of another name: ", "");
	warn_of(t, file, &p->guessed_units,
		"aggregates whose args.duration was read as microseconds: ",
		"; some DataCrumbs versions write nanoseconds, so say which with --dur-unit");
}

static void run(struct parser *p)
{
	p->preview.tool = p->writer.tool = &p->tool;
	p->writer.metadata = p->writer.devices.metadata = &p->metadata;
	p->writer.preview = p->writer.devices.preview = &p->preview;
	p->pairs.halves.writer = &p->writer;
	writer_init(&p->writer);
	while (tc_next_file(&p->tool)) {
		read_file(p);
		if (p->writer.apart) {
			warn_of_doubts(p, tc_file_name(p->tool.in));
			metadata_free(&p->metadata);
			p->repeats = (struct repeats){ 0 };
		}
	}
	warn_of_doubts(p, NULL);
}

int main(int argc, char **argv)
{
	struct parser p = { .dur_unit = -1 };
	const struct tc_option options[] = {
		{ "dur-unit", 0, TC_CHOICE, &p.dur_unit, "ns|us|ms|s",
		  "the real unit of durations, for files that mislabel it" },
		{ "apart", 0, TC_FLAG, &p.writer.apart, NULL,
		  "read each file by itself, and add part, its number" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-dft-parse",
		.role = TC_PARSER,
		.about =
			"Turns DFTracer and DataCrumbs traces (.pfw) and Chrome trace-event JSON into\n"
			"records. A FILE may be compressed, or a directory of traces.",
		.example =
			"tc-dft-parse x.pfw | tc-hierarchy | tc-selftime | tc-groupby --keys cat,depth",
		.options = options,
		.fields = output_fields,
	};

	if (tc_open(&p.tool, &spec, argc, argv))
		run(&p);
	reader_free(&p.reader);
	preview_free(&p.preview);
	pairs_free(&p.pairs);
	metadata_free(&p.metadata);
	writer_free(&p.writer);
	return tc_close(&p.tool);
}
