#include "job.h"

#include "words.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define EVIDENCE_VERSION 1

struct loader {
	struct tc_tool *tool;
	struct job *job;
	struct tc_record record;
	struct tc_buf scratch;
	int64_t rows_due;
};

/* All the fields that are read. They are asked for first, and then found by name. */
static const char *const fields[] = {
	"version",	"rows",		 "count",      "time",	     "usual",
	"longest",	"start",	 "cat",	       "name",	     "op",
	"order",	"file",		 "step",       "comm",	     "caller",
	"child",	"cause",	 "size",       "index",	     "example",
	"several",	"rank",		 "ppid",       "process",    "of",
	"of.host",	"of.source",	 "of.pid",     "of.tid",     "thread",
	"thread.host",	"thread.source", "thread.pid", "thread.tid", "thread.cpu",
	"thread.depth", "host",		 "source",     "pid",	     "self_time_sum",
	"options",	"paths",	 "where",      "path",	     "parser",
	"flags",
};

static struct tc_str value_of(struct loader *l, const char *field)
{
	return tc_get(&l->record, tc_want(l->tool, field));
}

static const char *kept_text(struct loader *l, struct tc_str value)
{
	return value.size ? keep(tc_to_text(value, &l->scratch)) : NULL;
}

static const char *text_of(struct loader *l, const char *field)
{
	return kept_text(l, value_of(l, field));
}

/* The number times 10^scale, or 0 if there is none. */
static double scaled(struct loader *l, const char *field, int32_t scale)
{
	const struct tc_str value = value_of(l, field);
	tc_wide number = 0;

	if (value.size && !tc_parse_wide(value, scale, &number))
		tc_reject_field(l->tool, &l->record, tc_want(l->tool, field), "a number");
	return (double)number;
}

static double amount(struct loader *l, const char *field, int32_t scale)
{
	const double number = scaled(l, field, scale);

	if (number < 0)
		tc_reject_field(l->tool, &l->record, tc_want(l->tool, field), "0 or more");
	return TC_MAX(number, 0);
}

static int64_t whole(struct loader *l, const char *field)
{
	return (int64_t)TC_MIN(amount(l, field, 0), 0x1p62);
}

/* The items of an array as one string, each after `separator`. */
static const char *joined(struct loader *l, const char *field, const char *separator,
			  const char *(*show)(const char *))
{
	struct tc_str rest = value_of(l, field), item;
	struct tc_buf all = { 0 };

	while (tc_type_of(value_of(l, field)) == TC_ARRAY && tc_next_item(&rest, &item))
		tc_putf(&all, "%s%s", separator, show(kept_text(l, item)));
	const char *const text = keep(tc_content(&all));

	tc_buf_free(&all);
	return text;
}

/* A test for tc-where that picks the records of a process or a thread. */
static const char *test_of(struct loader *l, const char *prefix, size_t member_count)
{
	static const char *const members[] = { "host", "source", "pid", "tid", "cpu", "depth" };
	const char *test = NULL;

	for (size_t i = 0; i < member_count; i++) {
		const struct tc_str value = value_of(l, format("%s%s", prefix, members[i]));

		if (!value.size)
			continue;
		const char *const one = tc_type_of(value) == TC_NUMBER ?
						format("%s == %s", members[i], keep(value)) :
						where_is(members[i], kept_text(l, value));

		test = test ? format("%s and %s", test, one) : one;
	}
	return test ? test : "has dur";
}

/* Its fields have this prefix, and `identity` tells it from all others. */
static uint32_t find_process(struct loader *l, struct tc_str identity, const char *prefix)
{
	struct job *const job = l->job;
	const uint32_t number = tc_intern(&job->process_numbers, identity);

	if (number == job->process_count) {
		job->process_count++;
		TC_GROW(job->processes, job->process_capacity, job->process_count);
		job->processes[number] = (struct process){
			.host = text_of(l, format("%shost", prefix)),
			.source = text_of(l, format("%ssource", prefix)),
			.pid = text_of(l, format("%spid", prefix)),
			.test = test_of(l, prefix, *prefix ? 4 : 3),
			.start = INFINITY,
		};
	}
	return number;
}

static struct row *new_row(struct job *job, enum topic topic)
{
	struct rows *const rows = &job->rows[topic];

	TC_GROW(rows->at, rows->capacity, rows->count + 1);
	return &rows->at[rows->count++];
}

/* Each of a process's threads may know something that the others do not. */
static void describe_process(struct loader *l, uint32_t number)
{
	struct process *const process = &l->job->processes[number];

	process->rank = process->rank ? process->rank : text_of(l, "rank");
	process->ppid = process->ppid ? process->ppid : text_of(l, "ppid");
	process->name = process->name ? process->name : text_of(l, "process");
	if (value_of(l, "start").size)
		process->start = fmin(process->start, scaled(l, "start", 3));
}

static void read_evidence_row(struct loader *l, enum topic topic, uint32_t process)
{
	const char *const causes = joined(l, "cause", ", ", as_name);

	*new_row(l->job, topic) = (struct row){
		.count = amount(l, "count", 0),
		.time = amount(l, "time", 3),
		.usual = amount(l, "usual", 3),
		.longest = amount(l, "longest", 3),
		.process = process,
		.cat = text_of(l, "cat"),
		.name = text_of(l, "name"),
		.op = text_of(l, "op"),
		.order = text_of(l, "order"),
		.file = text_of(l, "file"),
		.step = text_of(l, "step"),
		.comm = text_of(l, "comm"),
		.caller = text_of(l, "caller"),
		.child = text_of(l, "child"),
		.cause = *causes ? format("%s", causes + 2) : NULL,
		.size = whole(l, "size"),
		.index = whole(l, "index"),
		.example = text_of(l, "example"),
		.several = value_of(l, "several").size,
		.thread = value_of(l, "thread").size ? test_of(l, "thread.", 6) : NULL,
	};
}

static void read_evidence(struct loader *l)
{
	static const char *const kinds[] = {
		[FORK] = "fork",   [LAYER] = "layer", [FUNCTION] = "function",
		[ROOT] = "root",   [IO] = "io",	      [PROCESS_IO] = "process-io",
		[STEPS] = "steps", [STEP] = "step",   [STEP_PART] = "step-part",
		[STATE] = "state", [FRAME] = "frame",
	};
	const char *const kind = text_of(l, "kind");

	if (is(kind, "evidence")) {
		l->rows_due = whole(l, "rows");
		if (whole(l, "version") != EVIDENCE_VERSION)
			tc_reject(l->tool, "this evidence is from a newer release");
		return;
	}
	const bool is_of_job = is(kind, "io") || is(kind, "step") || is(kind, "step-part");
	const uint32_t process = is_of_job ? 0 : find_process(l, value_of(l, "of"), "of.");

	if (l->rows_due-- <= 0)
		tc_reject(l->tool, "this is not what tc-evidence wrote");
	if (is(kind, "process") || is(kind, "frame"))
		describe_process(l, process);
	for (size_t topic = 0; topic < TC_COUNT(kinds); topic++)
		if (is(kind, kinds[topic]))
			read_evidence_row(l, (enum topic)topic, process);
}

/* A row of one of tc-groupby's summaries, if it is of spans. */
static struct row *read_summary(struct loader *l, enum topic topic)
{
	if (tc_has(&l->record, TC_KIND) || !value_of(l, "self_time_sum").size)
		return NULL;
	struct row *const row = new_row(l->job, topic);

	*row = (struct row){ .count = amount(l, "count", 0),
			     .time = amount(l, "self_time_sum", 3),
			     .cat = text_of(l, "cat"),
			     .op = text_of(l, "op") };
	return row;
}

static void read_function(struct loader *l)
{
	struct row *const row = read_summary(l, JOB_FUNCTION);

	if (row && (row->example = text_of(l, "name")))
		row->name = family_of(row->example);
}

static void read_file(struct loader *l)
{
	struct row *const row = read_summary(l, JOB_FILE);

	if (row && (row->example = text_of(l, "file")))
		row->file = family_of(row->example);
}

static void read_io(struct loader *l)
{
	if (!value_of(l, "op").size)
		return;
	if (is(text_of(l, "kind"), "aggregate"))
		l->job->has_aggregated_io = true;
	if (!l->job->has_evidence)
		read_summary(l, IO);
}

static void read_layer(struct loader *l)
{
	struct row *const row = read_summary(l, LAYER);
	const char *const host = text_of(l, "host");
	const char *const identity[] = { host, host ? NULL : text_of(l, "source"),
					 text_of(l, "pid") };

	if (row)
		row->process = find_process(l, TC_BYTES(identity), "");
}

/* A path's bytes that are not UTF-8 were stored as U+FFFD. A wildcard finds them again. */
static const char *path_word(const char *path)
{
	const char *const lost = strstr(path, TC_REPLACEMENT);

	if (!lost)
		return shell_word(path);
	return format("%s*%s", shell_word(keep(tc_between(path, lost))),
		      path_word(lost + strlen(TC_REPLACEMENT)));
}

static void read_job(struct loader *l)
{
	static const char *const kernel_parsers[] = { "tc-ftrace-parse", "tc-perfetto-parse" };
	struct job *const job = l->job;
	const char *const path = text_of(l, "path");

	if (is(text_of(l, "kind"), "job")) {
		job->options = joined(l, "options", " ", shell_word);
		job->paths = joined(l, "paths", " ", path_word);
		job->where = text_of(l, "where");
	}
	for (size_t i = 0; i < TC_COUNT(kernel_parsers); i++) {
		struct parser_run *const run = &job->kernel_traces[i];

		if (!path || !is(text_of(l, "parser"), kernel_parsers[i]))
			continue;
		const char *const flags = joined(l, "flags", " ", shell_word);

		run->parser = kernel_parsers[i];
		run->flags = run->flags && *run->flags ? run->flags : flags;
		run->paths = format("%s %s", run->paths ? run->paths : "", path_word(path));
	}
}

static void read_result(struct loader *l, const char *folder, const char *name,
			void (*read_record)(struct loader *))
{
	char *const path = tc_strdup(tc_str_of(format("%s/%s.ndjson", folder, name)));

	if (tc_ok(l->tool) && tc_read_from(l->tool, &path, 1))
		while (tc_next(l->tool, &l->record))
			read_record(l);
	if (l->rows_due)
		tc_fail(l->tool, "%s: it is cut short", path);
	free(path);
	tc_buf_free(&l->scratch);
}

void load_baseline(struct tc_tool *t, struct job *job, const char *folder)
{
	char *const absolute = realpath(folder, NULL);

	if (!absolute) {
		tc_fail(t, "%s: %s", folder, strerror(errno));
		return;
	}
	job->folder = keep(tc_str_of(absolute));
	free(absolute);
	if (access(format("%s/functions.ndjson", folder), F_OK) != 0)
		tc_fail(t, "%s: not a results folder; tc-analyse makes one from traces", folder);
	for (size_t i = 0; i < TC_COUNT(fields); i++)
		tc_want(t, fields[i]);
	read_result(&(struct loader){ .tool = t, .job = job }, folder, "functions", read_function);
}

static int by_process(const void *a, const void *b)
{
	return TC_ORDER(((const struct row *)a)->process, ((const struct row *)b)->process);
}

static void deal_to_processes(struct job *job, enum topic topic)
{
	struct rows *const all = &job->rows[topic];

	if (all->count)
		qsort(all->at, all->count, sizeof(*all->at), by_process);
	for (size_t i = 0; i < all->count; i++) {
		struct process *const process = &job->processes[all->at[i].process];
		struct rows *const own = topic == LAYER ? &process->layers :
					 topic == ROOT	? &process->roots :
							  &process->functions;

		if (!own->count++)
			own->at = &all->at[i];
		if (topic == LAYER)
			process->traced += all->at[i].time;
	}
}

void load_job(struct tc_tool *t, struct job *job, const char *folder)
{
	struct loader l = { .tool = t, .job = job };

	load_baseline(t, job, folder);
	job->has_evidence = access(format("%s/evidence.ndjson", folder), F_OK) == 0;
	read_result(&l, folder, "io", read_io);
	if (job->has_evidence) {
		read_result(&l, folder, "evidence", read_evidence);
		read_result(&l, folder, "job", read_job);
		if (!job->paths)
			tc_fail(t, "%s/job.ndjson: it does not say where the traces are", folder);
	} else {
		read_result(&l, folder, "processes", read_layer);
		read_result(&l, folder, "files", read_file);
	}
	deal_to_processes(job, LAYER);
	deal_to_processes(job, FUNCTION);
	deal_to_processes(job, ROOT);
}

void free_job(struct job *job)
{
	for (size_t topic = 0; topic < TOPICS; topic++)
		free(job->rows[topic].at);
	free(job->processes);
	tc_intern_free(&job->process_numbers);
}
