/* tc-darshan-parse: Darshan's logs as aggregates, or as spans. Holds one log's file names. */
#include "write.h"

int main(int argc, char **argv)
{
	static const char *const fields[] = { FIELDS(TC_AS_NAME) NULL };
	struct tc_tool t;
	struct log log = { .tool = &t, .region.tool = &t };
	const struct tc_option options[] = {
		{ "calls", 0, TC_FLAG, &log.wants_calls, NULL,
		  "instead, write a span for each call that DXT traced" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-darshan-parse",
		.about =
			"Reads the logs of Darshan 3. Writes the counts, bytes and times of POSIX, MPI-IO\n"
			"and STDIO as aggregates, for each file, rank and op.",
		.example =
			"tc-darshan-parse job.darshan | tc-groupby --keys cat,op --values dur,size",
		.options = options,
		.fields = fields,
	};

	tc_open_parser(&t, &spec, argc, argv);
	while (tc_ok(&t) && tc_next_file(&t)) {
		if (tc_peek(t.in, 1).size)
			read_log(&log);
		free_log(&log);
	}
	return tc_close_parser(&t);
}
