/* tc-strace-parse: strace's logs as spans and events. Holds the live threads and descriptors. */
#include "parts.h"
#include "runs.h"
#include "sets.h"

static void read_all(struct tc_tool *t)
{
	struct signatures signatures = { 0 };
	struct sets sets = { 0 };
	struct writer writer;

	init_writer(&writer, t);
	order_parts(t, &signatures);
	find_sets(&sets, t, &signatures);
	while (tc_next_file(t))
		if (!read_set(&sets, &writer, &signatures))
			read_log(&writer, &signatures);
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
	return tc_close_parser(&t);
}
