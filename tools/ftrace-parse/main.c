/* tc-ftrace-parse: ftrace, trace-cmd and systrace text as events and spans. Holds what is open. */
#include "parser.h"

#include <inttypes.h>
#include <stdlib.h>

/* How long an event on a live stream waits for the rest of its body. */
#define HOLD_MILLISECONDS 250

enum { ONLY_EVENTS, ONLY_SPANS, EVERYTHING };

/* The trace does not say how long a tick is, and those of the "counter" clock have no length. */
static bool convert_ticks(struct parser *p, struct header *header)
{
	if (!p->ticks_per_second) {
		p->trace.lacks_times = true;
		header->ts = UNKNOWN;
		return true;
	}
	const tc_wide ns = (tc_wide)header->ts * 1000000000 / p->ticks_per_second;

	if (ns > MAX_TIME)
		return tc_skip(&p->tool, "the counter is too large for that --ticks-per-second");
	header->ts = (int64_t)ns;
	return true;
}

static void read_line(struct parser *p, struct tc_str line)
{
	struct header header;
	struct tc_str text;

	if (recall_header(p, line, &header, &text)) {
		release_held_event(p);
		if (!header.in_ticks || convert_ticks(p, &header))
			read_event(p, &header, text);
	} else if (!read_graph_line(p, line) && !read_note(p, line) && !refuse_line(p, line) &&
		   !continue_held_event(p, line)) {
		release_held_event(p);
		read_stray_line(p, line);
	}
}

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void warn_of_gaps(struct tc_tool *t, const struct trace *trace)
{
	if (trace->losses) {
		tc_note_dropped(t->in, TC_MAX(trace->lost_events, trace->losses));
		tc_warn_of_file(t,
				"nothing is paired across the %" PRIu64
				" gap%s in the trace; raise buffer_size_kb, or trace less",
				trace->losses, plural(trace->losses));
	}
	if (trace->unpaired)
		tc_warn_of_file(t,
				"no span for %" PRIu64
				" slice%s or call%s with only one end in the trace",
				trace->unpaired, plural(trace->unpaired), plural(trace->unpaired));
	if (trace->backwards)
		tc_warn_of_file(
			t, "time goes backwards: no span for %" PRIu64 " pair%s whose end is first",
			trace->backwards, plural(trace->backwards));
	if (trace->lacks_times)
		tc_warn_of_file(
			t,
			"the trace clock counts ticks, so events have no time and there are no spans; set trace_clock to local or mono, or give tc-ftrace-parse --ticks-per-second");
	if (trace->lacks_durations)
		tc_warn_of_file(
			t,
			"the calls have no durations, so a leaf has no length; turn on funcgraph-duration");
}

static void finish_file(struct parser *p)
{
	struct trace *const trace = &p->trace;

	if (tc_ok(&p->tool))
		release_held_event(p);
	advance_time(p, UNKNOWN);
	close_tasks(p);
	abandon_asyncs(trace);
	check_ending(p);
	warn_of_gaps(&p->tool, trace);
	tc_buf_free(&trace->held.text);
	free(trace->cpus);
	if (trace->dump.tasks.keys.count)
		forget_origins(&p->origins);
	free_dump(&trace->dump);
	*trace = (struct trace){ 0 };
	p->forms.is_traceconv = p->event.has_64_bits = false;
}

static void read_file(struct parser *p)
{
	struct tc_tool *const t = &p->tool;
	struct tc_str line;

	while (next_trace_line(p, &line)) {
		read_line(p, line);
		if (p->trace.held.is_held && !tc_unread(t->in).size &&
		    !tc_input_comes_within(t->in, HOLD_MILLISECONDS))
			release_held_event(p);
	}
	finish_file(p);
}

int main(int argc, char **argv)
{
	struct parser p = { 0 };
	int32_t only = EVERYTHING;
	const struct tc_option options[] = {
		{ "only", 0, TC_CHOICE, &only, "events|spans",
		  "write only the events, or only what they pair into" },
		{ "ticks-per-second", 0, TC_INTEGER, &p.ticks_per_second, "N",
		  "the rate of a clock that counts ticks, such as x86-tsc" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-ftrace-parse",
		.about =
			"Reads the text of ftrace, trace-cmd report, atrace and systrace. Writes an event\n"
			"for each line, and a span for each atrace slice, system call and kernel call.",
		.example =
			"tc-ftrace-parse --only spans trace.txt | tc-hierarchy | tc-selftime | tc-groupby --keys name",
		.options = options,
		.fields = output_fields,
	};

	if (tc_open_parser(&p.tool, &spec, argc, argv)) {
		p.wants_events = only != ONLY_SPANS;
		p.wants_spans = only != ONLY_EVENTS;
		compile_forms(&p.forms);
		while (tc_next_file(&p.tool) && !refuse_file(&p.tool))
			read_file(&p);
	}
	free_forms(&p.forms);
	forget_origins(&p.origins);
	tc_calls_free(&p.known_calls);
	tc_buf_free(&p.event.made_text);
	tc_buf_free(&p.saved_line);
	return tc_close(&p.tool);
}
