#include "runs.h"

#include "launches.h"
#include "path.h"

#define ITEMS_KEPT 20

static bool is_of_process(const struct tc_row *row)
{
	const char *const kind = tc_text(row, "kind");

	/* Events and intervals without a pid, such as counters and locks, are of none. */
	return row->process->pid || !(tc_is(kind, "event") || tc_is(kind, "async"));
}

/* DFTracer's service samples a node. It has no spans, not even its start. */
static bool is_of_job(const struct tc_row *process)
{
	const struct tc_rows events = tc_having(process->members, "kind", "event");

	return events.count < process->members.count || !tc_having(events, "cat", "dftracer").count;
}

struct tc_rows tc_process_rows(struct tc_job *job)
{
	return tc_pick(tc_result(job, TC_PROCESSES), is_of_process);
}

size_t tc_process_count(struct tc_job *job)
{
	return tc_pick(tc_group_processes(tc_process_rows(job)), is_of_job).count;
}

struct tc_row *tc_run_of(struct tc_job *job)
{
	const struct tc_rows items = tc_path_items(job);
	/* A recording of a launch lasts as long as somebody lets it, so the launch is the run. */
	const bool is_timed = tc_trace_length(job) > 0 && !tc_launch_series(job).count;

	return tc_copy(
		(struct tc_row){ .name = tc_text(job->facts, "title"),
				 .count = (double)tc_process_count(job),
				 .time = is_timed ? tc_trace_length(job) : tc_sum(items).time,
				 .members = tc_first(items, ITEMS_KEPT) });
}

static const struct tc_row *read_run(struct tc_tool *t, struct tc_row *run)
{
	if (tc_number(run, "version") > TC_HISTORY_VERSION)
		tc_reject(t, "this history is from a newer release");
	else if (!tc_is(tc_text(run, "kind"), "run") || !tc_text(run, "date") ||
		 !tc_text(run, "status") || !tc_text(run, "wall_time"))
		tc_reject(t, "not a run of a history, which has a date, a status and a wall_time");
	run->name = tc_text(run, "title");
	run->count = tc_number(run, "processes");
	run->time = tc_number(run, "wall_time");
	TC_FOR_EACH (stored, tc_objects(run, "path")) {
		struct tc_row *const item = tc_add_copy(&run->members, *stored);

		item->name = tc_text(item, "name");
		item->count = tc_number(item, "count");
		item->time = tc_number(item, "dur_sum");
	}
	return run;
}

struct tc_rows tc_read_history(struct tc_tool *t, const char *path, struct tc_texts *lines)
{
	const char **const paths = tc_lasting(1, sizeof(*paths));
	struct tc_rows runs = { 0 };
	struct tc_record record;

	*paths = path;
	if (!tc_read_from(t, (char *const *)paths, 1))
		return runs;
	while (tc_next(t, &record)) {
		if (lines)
			TC_APPEND(lines, tc_keep(record.text));
		TC_APPEND(&runs, read_run(t, tc_row_of(t, path, &record)));
	}
	return runs;
}

const char *tc_history_line(const struct tc_row *run, const char *date, struct tc_str start,
			    const char *status)
{
	struct tc_texts items = { 0 };

	TC_FOR_EACH (item, run->members)
		TC_APPEND(&items,
			  tc_phrase("{\"state\":%s,\"name\":%s,\"count\":%.0f,\"dur_sum\":%.0f}",
				    tc_as_json(tc_as_name(tc_text(item, "state"))),
				    tc_as_json(item->name), item->count, item->time));
	return tc_phrase(
		"{\"kind\":\"run\",\"version\":%d,\"date\":\"%s\",\"status\":\"%s\",\"title\":%s,"
		"\"start\":%s,\"wall_time\":%.0f,\"processes\":%.0f,\"path\":[%s]}",
		TC_HISTORY_VERSION, date, status, tc_as_json(tc_as_name(run->name)),
		start.size ? tc_keep(start) : "null", run->time, run->count, tc_join(items, ","));
}
