/* tc-mutrace-bucket: reads per-thread lock logs. Holds one log's threads and objects. */
#include "files.h"
#include "spans.h"
#include "write.h"

#include <inttypes.h>

enum format { UNSTATED = -1, NDJSON, LEGACY };

/* The events that one `delta` runs through. */
struct series {
	uint32_t thread, object;
	int64_t event;
};

struct bucketer {
	struct tc_tool tool;
	int64_t interval, max_gap;
	int32_t format;
	bool nops, shared_ids, as_spans;
	const char *input_dir, *output_dir;

	struct threads threads;
	struct tc_intern objects;
	TC_MAP(int64_t) last_buckets; /* by series */
	struct spans spans;
	struct outputs outputs;
};

static bool fill_gap(struct bucketer *b, const struct line *line, int64_t after, int64_t before)
{
	struct tc_tool *const t = &b->tool;

	if (before - after - 1 > b->max_gap)
		return tc_reject(t,
				 "%" PRId64
				 " empty buckets come before this line, over the limit of %" PRId64
				 "; widen --interval or raise --max-gap",
				 before - after - 1, b->max_gap);
	while (after < before - 1 && tc_ok(t)) {
		if (b->format == LEGACY)
			write_legacy_nop(t, ++after);
		else
			write_nop(t, line, ++after, b->interval);
	}
	return tc_ok(t);
}

static int64_t next_delta(struct bucketer *b, const struct series *series, int64_t bucket)
{
	int64_t *const last = TC_MAP_AT(&b->last_buckets, TC_BYTES(*series));
	const int64_t delta = bucket - *last;

	*last = bucket;
	return delta;
}

static void convert_line(struct bucketer *b, const struct line *line)
{
	struct tc_tool *const t = &b->tool;
	const int64_t bucket = line->cpu_time / b->interval;
	int64_t previous = 0;
	uint32_t thread = 0;

	if (b->format != LEGACY || b->nops)
		thread = advance_thread(&b->threads, t, line, &previous);
	if (b->nops && !fill_gap(b, line, previous / b->interval, bucket))
		return;
	if (b->format == LEGACY) {
		write_legacy(t, line, bucket);
		return;
	}
	const struct series series = { thread, tc_intern(&b->objects, line->address), line->event };

	if (b->as_spans)
		pair_line(&b->spans, line, thread, series.object);
	else
		write_event(t, line, series.object, bucket, next_delta(b, &series, bucket));
}

static void convert_log(struct bucketer *b)
{
	struct tc_tool *const t = &b->tool;
	struct tc_str text;
	struct line line;

	while (tc_next_line(t, &text)) {
		const char *const fault = parse_line(text, tc_line_is_cut(t->in), &line);

		if (!fault) {
			tc_mark_understood(t->in);
			if (!b->output_dir) /* there, logs are never added up */
				tc_note_event(0, line.tid, text, 0, timestamp_of(&line));
			convert_line(b, &line);
		} else if (tc_starts(tc_trim(text), TC_STR("#"))) {
			tc_mend(t, "took a line that starts with # for a comment");
		} else if (tc_trim(text).size) {
			tc_skip(t, "%s", fault);
		}
	}
	close_spans(&b->spans);
	free_threads(&b->threads);
	TC_MAP_FREE(&b->last_buckets);
	if (!b->shared_ids)
		tc_intern_free(&b->objects);
}

static bool check_options(struct bucketer *b)
{
	struct tc_tool *const t = &b->tool;

	if (!b->interval)
		return tc_misuse(t, "--interval must be 1ns or more");
	if (b->output_dir && !*b->output_dir)
		return tc_misuse(t, "--output-dir needs a name");
	if (b->output_dir && (b->format != LEGACY || t->output_path))
		return tc_misuse(
			t,
			"--output-dir writes legacy files; for one file of records use -o alone");
	if (b->format == LEGACY && (b->as_spans || t->kept_fields.count))
		return tc_misuse(t, "the legacy format has no room for --spans or --fields");
	return !(b->as_spans && b->nops) || tc_misuse(t, "give --spans or --nops, not both");
}

static void run(struct bucketer *b)
{
	struct tc_tool *const t = &b->tool;

	if ((b->input_dir && !read_logs_in(t, b->input_dir)) ||
	    (b->output_dir && !plan_outputs(&b->outputs, t, b->output_dir)))
		return;
	b->spans = (struct spans){ .tool = t, .threads = &b->threads, .objects = &b->objects };
	while (tc_next_file(t) && (!b->output_dir || start_output(&b->outputs, t))) {
		convert_log(b);
		if (b->output_dir)
			finish_output(t);
	}
	warn_of_unpaired(&b->spans);
}

int main(int argc, char **argv)
{
	struct bucketer b = { .interval = 1000, .max_gap = 10000000, .format = UNSTATED };
	const struct tc_option options[] = {
		{ "interval", 0, TC_DURATION, &b.interval, "TIME",
		  "a bucket's width in thread time (default 1us)" },
		{ "nops", 0, TC_FLAG, &b.nops, NULL, "write a nop for each empty bucket" },
		{ "max-gap", 0, TC_INTEGER, &b.max_gap, "N",
		  "refuse more than N nops in a row (default 10000000)" },
		{ "shared-ids", 0, TC_FLAG, &b.shared_ids, NULL,
		  "number the objects across all files" },
		{ "spans", 0, TC_FLAG, &b.as_spans, NULL,
		  "write lock-to-unlock intervals, not events" },
		{ "format", 0, TC_CHOICE, &b.format, "ndjson|legacy",
		  "legacy lines are: bucket type address event" },
		{ "input-dir", 0, TC_TEXT, &b.input_dir, "DIR", "read DIR/*.log" },
		{ "output-dir", 0, TC_TEXT, &b.output_dir, "DIR",
		  "write a legacy file DIR/A_B_p.C for each A.B.C" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-mutrace-bucket",
		.about =
			"Turns per-thread logs of pthread lock calls into events in time buckets,\n"
			"or into lock-to-unlock intervals.",
		.example = "tc-mutrace-bucket logs/ | tc-groupby --keys object --distinct tid",
		.options = options,
		.fields = field_names,
	};
	const bool opened = tc_open_parser(&b.tool, &spec, argc, argv);

	if (b.format == UNSTATED)
		b.format = b.output_dir ? LEGACY : NDJSON;
	b.tool.out.is_ndjson = b.format == NDJSON;
	if (opened && check_options(&b))
		run(&b);
	tc_intern_free(&b.objects);
	tc_intern_free(&b.outputs.paths);
	return tc_close_parser(&b.tool);
}
