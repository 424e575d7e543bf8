/* tc-stack-parse: folded stacks, `perf script` text, pprof and V8 profiles, as samples. */
#include "parser.h"
#include "recognise.h"

static void run(struct parser *p, enum format forced)
{
	static void (*const readers[])(struct parser *) = {
		[FOLDED] = read_folded,
		[PERF] = read_perf,
		[PPROF] = read_pprof,
		[CPUPROFILE] = read_cpuprofile,
	};
	struct tc_tool *const t = &p->tool;

	while (tc_next_file(t)) {
		const enum format format = forced == UNKNOWN_FORMAT ? recognise_format(t) : forced;

		if (format == UNKNOWN_FORMAT)
			tc_wrong_format(t->in);
		else
			readers[format](p);
	}
	report_events(t, &p->events);
	tc_intern_free(&p->events.seen);
	tc_buf_free(&p->events.current);
}

int main(int argc, char **argv)
{
	static const char *const fields[] = { "kind", "stack",	"value", "unit", "event",
					      "comm", "pid",	"tid",	 "cpu",	 "ts",
					      "args", "source", NULL };
	struct parser p = { .unit = "samples", .column = UNSTATED_COLUMN };
	int32_t format = UNKNOWN_FORMAT;
	const struct tc_option options[] = {
		{ "from", 0, TC_CHOICE, &format, "folded|perf|pprof|cpuprofile",
		  "default: told from each file's content" },
		{ "unit", 0, TC_TEXT, &p.unit, "NAME",
		  "folded: what is counted (default samples)" },
		{ "column", 0, TC_CHOICE, &p.column, "old|new|only",
		  "folded: which of two counts to take, or that there is one" },
		{ "event", 0, TC_TEXT, &p.events.wanted, "NAME",
		  "perf: the event to read (default: the first)" },
		{ "pid", 0, TC_FLAG, &p.naming.pid, NULL, "perf: name the root COMM-PID" },
		{ "tid", 0, TC_FLAG, &p.naming.tid, NULL, "perf: name the root COMM-PID/TID" },
		{ "kernel", 0, TC_FLAG, &p.naming.kernel, NULL, "perf: add _[k] to kernel frames" },
		{ "jit", 0, TC_FLAG, &p.naming.jit, NULL, "perf: add _[j] to JIT frames" },
		{ "addrs", 0, TC_FLAG, &p.naming.addresses, NULL,
		  "perf: add the address to unknown frames" },
		{ "sample-type", 0, TC_TEXT, &p.sample_type, "NAME",
		  "pprof: the value to read, as alloc_space" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-stack-parse",
		.about =
			"Reads folded stacks, the text of perf script, pprof or a V8 .cpuprofile, and\n"
			"writes a sample for each stack: its names, root first, a value and a unit.",
		.example = "perf script | tc-stack-parse | tc-flametree --top",
		.options = options,
		.fields = fields,
	};

	if (tc_open_parser(&p.tool, &spec, argc, argv))
		run(&p, format);
	return tc_close_parser(&p.tool);
}
