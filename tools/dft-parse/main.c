/* tc-dft-parse: DFTracer, DataCrumbs and Chrome traces to records. Holds names and open pairs. */
#include "pairs.h"
#include "reader.h"
#include "repeats.h"

#include <inttypes.h>
#include <stdlib.h>

struct parser {
	struct tc_tool tool;
	int32_t dur_unit; /* the position in --dur-unit's list, or -1 */
	struct reader reader;
	struct metadata metadata;
	struct writer writer;
	struct pairs pairs;
	struct repeats repeats;
	bool guessed_unit;
};

static inline bool read_time(struct parser *p, const struct tc_record *record, tc_field field,
			     int32_t unit, int64_t *ns)
{
	const struct tc_str value = tc_get(record, field);

	if (unit == MICROSECONDS ? tc_to_time(value, ns) :
				   tc_parse_scaled(tc_unquoted(value), unit, ns))
		return true;
	const struct tc_str name = tc_interned(&p->reader.scanner.names, field - 1U);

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

static void read_span(struct parser *p, struct event *event)
{
	struct thread *const thread = &p->metadata.threads[event->thread];

	event->dur = 0;
	event->as_written = p->metadata.unit == MICROSECONDS && p->dur_unit < 0;
	if (tc_has(event->record, DUR) && !read_duration(p, event, DUR, 1))
		return;
	repeats_see(&p->repeats, event, tc_file_number(p->tool.in),
		    event->start + event->dur <= thread->last_time);
	thread->last_time = TC_MAX(thread->last_time, event->start + event->dur);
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
		    (event->is_chrome && forms[i].count == ARG_COUNT))
			continue;
		if (!tc_to_int(tc_get(event->record, forms[i].count), &event->count) ||
		    event->count < 0) {
			tc_skip(&p->tool, "its count of calls is not a whole number");
			return;
		}
		if (time && !read_duration(p, event, time, time == ARG_DUR ? event->count : 1))
			return;
		p->guessed_unit |= time == ARG_DURATION && p->dur_unit < 0;
		event->kind = TC_AGGREGATE;
	}
	write_event(&p->writer, event);
}

/* The newest DFTracer numbers its phases. */
static char phase_of(const struct tc_record *record)
{
	const struct tc_str phase = tc_unquoted(tc_get(record, PH));

	if (phase.size != 1 || *phase.at == '0')
		return tc_has(record, DUR) ? 'X' : 'i';
	return (char)(*phase.at >= '1' && *phase.at <= '4' ? "XCCM"[*phase.at - '1'] : *phase.at);
}

/* For a .pfw trace that was turned into JSON. */
static bool has_tracer_marks(const struct tc_record *record, char phase)
{
	return (phase == 'X' && tc_has(record, ID)) || tc_has(record, ARG_HHASH) ||
	       tc_has(record, ARG_FHASH) || tc_has(record, ARG_P_IDX) || tc_has(record, ARG_FREQ) ||
	       is_libc_layer(tc_unquoted(tc_get(record, CAT)));
}

static void read_event(struct parser *p, const struct tc_record *record)
{
	struct event event = { .record = record, .kind = TC_SPAN, .dur = -1 };
	const char phase = phase_of(record);

	if (TC_UNLIKELY(p->reader.at_start))
		p->metadata.unit = MICROSECONDS;
	p->reader.at_start = false;
	event.is_chrome = p->reader.is_json && !has_tracer_marks(record, phase);
	if (!tc_has(record, PH)) {
		tc_skip(&p->tool, "not a trace event: it has no \"ph\"");
		return;
	}
	if (phase == 'M' || phase == 'H') {
		tc_mark_understood(p->tool.in);
		metadata_read(&p->metadata, &p->tool, record);
		return;
	}
	if (!read_time(p, record, TS, p->metadata.unit, &event.start))
		return;
	event.thread = metadata_thread(&p->metadata, record);
	struct thread *const thread = &p->metadata.threads[event.thread];

	thread->last_time = TC_MAX(thread->last_time, event.start);
	if (phase == 'X') {
		read_span(p, &event);
	} else if (phase == 'C') {
		read_counter(p, &event);
	} else if (phase == 'B' || phase == 'b' || phase == 'S') {
		event.kind = phase == 'B' ? TC_SPAN : TC_ASYNC;
		pairs_begin(&p->pairs, &event);
	} else if (phase == 'E' || phase == 'e' || phase == 'F') {
		event.kind = phase == 'E' ? TC_SPAN : TC_ASYNC;
		pairs_end(&p->pairs, &event);
	} else {
		event.kind = TC_EVENT;
		event.shows_phase = phase != 'i' && phase != 'I';
		write_event(&p->writer, &event);
	}
}

static void warn_of_doubts(struct parser *p)
{
	struct tc_tool *const t = &p->tool;

	if (p->writer.unresolved)
		tc_warn(t,
			"hashes left in args, as no earlier record names them: %" PRIu64
			"; if the trace was split, give its files in order",
			p->writer.unresolved);
	if (p->repeats.count)
		tc_warn(t,
			"lines that repeat an earlier one, as forked workers do: at least %" PRIu64
			"; they were kept, and awk '!seen[$0]++' drops them",
			p->repeats.count);
	if (p->pairs.unfinished)
		tc_warn(t,
			"begin events without an end: %" PRIu64
			"; they last until their thread's last time, marked \"unfinished\"",
			p->pairs.unfinished);
	if (p->pairs.unmatched)
		tc_warn(t,
			"end events without a begin: %" PRIu64
			"; they are events marked \"unmatched\"",
			p->pairs.unmatched);
	if (p->pairs.misnamed)
		tc_warn(t, "end events that closed a begin of another name: %" PRIu64,
			p->pairs.misnamed);
	if (p->guessed_unit)
		tc_warn(t,
			"args.duration was read as microseconds, but some DataCrumbs versions write nanoseconds; say which with --dur-unit");
}

static void run(struct parser *p)
{
	struct tc_tool *const t = &p->tool;
	struct tc_record record;

	p->reader.tool = p->writer.tool = t;
	p->writer.metadata = &p->metadata;
	p->pairs.writer = &p->writer;
	event_want_fields(&p->reader.scanner);
	while (tc_next_file(t)) {
		reader_start_file(&p->reader);
		metadata_start_file(&p->metadata);
		while (reader_next(&p->reader, &record))
			read_event(p, &record);
		if (tc_ok(t))
			pairs_finish(&p->pairs);
	}
	warn_of_doubts(p);
}

int main(int argc, char **argv)
{
	struct parser p = { .dur_unit = -1 };
	const struct tc_option options[] = {
		{ "dur-unit", 0, TC_CHOICE, &p.dur_unit, "ns|us|ms|s",
		  "the real unit of durations, for files that mislabel it" },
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
	pairs_free(&p.pairs);
	metadata_free(&p.metadata);
	calls_free(&p.writer.calls);
	return tc_close(&p.tool);
}
