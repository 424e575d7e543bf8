/* Hands each line of a trace to its reader, and sums up at the end. */
#include "parser.h"

#include <inttypes.h>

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

void read_line(struct parser *p, struct tc_str line)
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

void finish_file(struct parser *p)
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
	tc_free(trace->cpus);
	if (trace->dump.tasks.keys.count)
		forget_origins(&p->origins);
	free_dump(&trace->dump);
	*trace = (struct trace){ 0 };
	p->forms.is_traceconv = p->event.has_64_bits = false;
}
