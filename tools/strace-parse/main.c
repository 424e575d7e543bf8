/* tc-strace-parse: strace's logs as spans and events. Holds the live threads and descriptors. */
#include "sets.h"

static void read_log(struct run *run, struct tc_tool *t)
{
	struct reader reader = {
		.in = t->in, .log = &t->log, .signatures = run->signatures, .now = UNKNOWN
	};
	struct line line;

	while (read_line(&reader, &line))
		follow_line(run, &reader, &line);
	free_reader(&reader);
}

static void read_all(struct tc_tool *t)
{
	struct signatures signatures = { 0 };
	struct sets sets = { 0 };
	struct writer writer;

	init_writer(&writer, t);
	find_sets(&sets, t, &signatures);
	while (tc_next_file(t)) {
		struct run run = { .writer = &writer, .signatures = &signatures };

		if (!read_set(&sets, &run))
			read_log(&run, t);
		end_run(&run);
	}
	free_sets(&sets);
	free_signatures(&signatures);
}

int main(int argc, char **argv)
{
	const struct tc_option options[] = { { 0 } };
	const struct tc_spec spec = {
		.name = "tc-strace-parse",
		.about =
			"Reads the logs of strace, best recorded with -f -ttt -T -y -o FILE. Writes a span\n"
			"for each system call, and an event for each signal and exit.",
		.example = "tc-strace-parse log | tc-groupby --keys name,file",
		.options = options,
		.fields = output_fields,
	};
	struct tc_tool t;

	if (tc_open_parser(&t, &spec, argc, argv))
		read_all(&t);
	return tc_close(&t);
}
