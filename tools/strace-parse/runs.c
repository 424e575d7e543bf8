#include "runs.h"

#include "parts.h"

struct labelled_run {
	struct reader reader;
	struct run run;
};

struct log {
	const struct writer *writer;
	struct signatures *signatures;
	struct prefixes prefixes;
	TC_MAP(struct labelled_run) runs; /* by the label's name */
};

static struct labelled_run *run_of(struct log *log, struct label label)
{
	struct tc_tool *const t = log->writer->tool;
	struct labelled_run *const one = TC_MAP_AT(&log->runs, label.name);

	if (log->runs.is_new) {
		one->reader = new_reader(t->in, &t->log, log->signatures);
		tc_put(&one->reader.label, label.name);
		one->run = new_run(log->writer, log->signatures, label.rank);
	}
	return one;
}

/* Reads until a line shows that the log has no prefixes or colours, and then gives its run. */
static struct labelled_run *read_labelled(struct log *log)
{
	struct tc_tool *const t = log->writer->tool;
	size_t prefixed = 0;
	struct tc_str text;
	struct line line;

	while (tc_input_next_line(t->in, &text)) {
		const size_t size = text.size;
		const struct label label = take_prefix(&log->prefixes, log->signatures, &text);
		struct labelled_run *const one = run_of(log, label);

		one->reader.prefixes = text.size < size ? &log->prefixes : NULL;
		if (!take_line(&one->reader, text, &line))
			continue;
		if (line.tid == UNKNOWN)
			line.tid = label.tid;
		follow_line(&one->run, &one->reader, &line);
		prefixed += one->reader.prefixes != NULL;
		/* What stood before the first line alone was output that lacked a newline. */
		if (!one->reader.prefixes && prefixed <= 1)
			return one;
	}
	return NULL;
}

void read_log(const struct writer *writer, struct signatures *signatures)
{
	struct log log = { .writer = writer, .signatures = signatures };
	struct labelled_run *const plain = read_labelled(&log);

	if (plain)
		follow_parts(&plain->run, &plain->reader);
	TC_MAP_FOR (one, &log.runs) {
		end_reader(&one->reader);
		end_run(&one->run);
		free_reader(&one->reader);
	}
	TC_MAP_FREE(&log.runs);
	tc_buf_free(&log.prefixes.uncoloured);
}
