/* tc-ftrace-parse: ftrace, trace-cmd and systrace text as events and spans. Holds what is open. */
#include "parser.h"

/* How long an event on a live stream waits for the rest of its body. */
#define HOLD_MILLISECONDS 250

enum { ONLY_EVENTS, ONLY_SPANS, EVERYTHING };

static void read_file(struct parser *p)
{
	struct tc_tool *const t = &p->tool;
	struct tc_str line;

	p->source = tc_file_source(t->in);
	if (read_cpu_files(p))
		return;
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
		choose_fields(&p);
		compile_forms(&p.forms, &p.kept_args);
		find_cpu_files(&p);
		while (tc_next_file(&p.tool) && !refuse_file(&p.tool))
			read_file(&p);
	}
	free_forms(&p.forms);
	tc_intern_free(&p.kept_args.keys);
	free_cpu_sets(&p.cpu_sets);
	forget_origins(&p.origins);
	tc_free(p.repeats);
	tc_calls_free(&p.known_calls);
	tc_buf_free(&p.event.made_text);
	tc_buf_free(&p.saved_line);
	return tc_close_parser(&p.tool);
}
