#include "job_results.h"

#include "parsers/lib/calls.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#define EVIDENCE_VERSION 1
/* Of each kind of evidence. The rest are read again if they are needed, which many never are. */
#define ROWS_KEPT_AT_FIRST 2048

const char *tc_path_of(const char *folder, enum tc_result result, const char *measure)
{
	struct tc_buf path = { 0 };

	tc_result_path(&path, folder, result, measure);
	return tc_keep_buf(&path);
}

/* A file that is there but cannot be read counts, so that reading it says why. */
static bool exists(const char *path)
{
	return access(path, F_OK) == 0 || (errno != ENOENT && errno != ENOTDIR);
}

bool tc_has_result(const struct tc_job *job, enum tc_result result)
{
	return exists(tc_path_of(job->folder, result, NULL));
}

static const char *weight_of(enum tc_result result, const struct tc_row *row)
{
	if (result >= TC_EVIDENCE)
		return result == TC_TOP ? "self" : "time";
	const char *const kind = tc_text(row, "kind");

	return !kind		     ? "self_time_sum" :
	       tc_is(kind, "sample") ? "value_sum" :
	       tc_is(kind, "event")  ? "count" :
				       "dur_sum";
}

/*
 * Sets the row's process. A process is known by its pid and its host, or its file if there is no
 * host. Rows of evidence have those ids in the object `of`.
 */
static void find_process(struct tc_job *job, enum tc_result result, struct tc_row *row)
{
	const bool is_summary = result == TC_PROCESSES;
	const char *const key[] = { is_summary ?
					    tc_text(row, tc_text(row, "host") ? "host" : "source") :
					    NULL,
				    is_summary ? tc_text(row, "pid") : NULL };
	const struct tc_str id = is_summary ? TC_BYTES(key) : tc_json(row, "of");

	if (!id.size)
		return;
	void **const known = TC_MAP_AT(&job->by_id, id);

	if (job->by_id.is_new) {
		const struct tc_row *const ids = is_summary ? row : tc_object(row, "of");
		struct tc_process *const process = tc_lasting(1, sizeof(*process));

		*known = process;
		*process = (struct tc_process){ tc_text(ids, "host"), tc_text(ids, "source"),
						tc_text(ids, "pid"), .start = INFINITY,
						.number = job->by_id.latest };
	}
	row->process = *known;
}

static const struct tc_row *filled(struct tc_job *job, enum tc_result result, struct tc_row *row)
{
	row->name = tc_text(row, "name");
	row->count = tc_number(row, "count");
	row->weight = tc_number(row, weight_of(result, row));
	find_process(job, result, row);
	return row;
}

static bool start_reading(struct tc_job *job, const char *path)
{
	job->path = path;
	return tc_ok(job->tool) && exists(path) &&
	       tc_read_from(job->tool, (char *const *)&job->path, 1);
}

static struct tc_rows read_rows(struct tc_job *job, enum tc_result result, const char *measure)
{
	struct tc_rows rows = { 0 };
	struct tc_record record;

	if (start_reading(job, tc_path_of(job->folder, result, measure)))
		while (tc_next(job->tool, &record))
			TC_APPEND(&rows,
				  filled(job, result, tc_row_of(job->tool, job->path, &record)));
	return rows;
}

struct tc_rows tc_result(struct tc_job *job, enum tc_result result)
{
	if (!job->is_read[result])
		job->results[result] = read_rows(job, result, NULL);
	job->is_read[result] = true;
	return job->results[result];
}

struct tc_rows tc_top_frames(struct tc_job *job, const char *measure)
{
	return read_rows(job, TC_TOP, measure);
}

struct tc_rows tc_tree_nodes(struct tc_job *job, const char *measure, double least)
{
	struct tc_rows nodes = { 0 };
	struct tc_record record;
	tc_wide billionths;

	if (!start_reading(job, tc_path_of(job->folder, TC_TREE, measure)))
		return nodes;
	while (tc_next(job->tool, &record)) {
		if (!tc_parse_wide(tc_unquoted(tc_get(&record, job->total)), 9, &billionths) ||
		    (double)billionths / 1e9 < least)
			continue;
		struct tc_row *const node = tc_row_of(job->tool, job->path, &record);

		node->name = tc_text(node, "name");
		node->weight = (double)billionths / 1e9;
		TC_APPEND(&nodes, node);
	}
	return nodes;
}

struct tc_rows tc_spans(struct tc_job *job, enum tc_result result)
{
	return tc_having(tc_result(job, result), "kind", NULL);
}

struct tc_rows tc_timeline(struct tc_job *job, int64_t *bucket_ns, bool *is_spread)
{
	if (!tc_to_time(tc_json(job->facts, "bucket"), bucket_ns) || *bucket_ns <= 0)
		*bucket_ns = tc_default_bucket_ns();
	*is_spread = tc_has_result(job, TC_TIMELINE);
	return tc_result(job, *is_spread ? TC_TIMELINE : TC_BANDWIDTH);
}

static void add_evidence(struct tc_job *job, const char *kind, const struct tc_row *row)
{
	struct tc_evidence_kind *const known = TC_MAP_AT(&job->kinds, tc_str_of(kind));

	TC_APPEND(&known->rows, row);
}

static struct tc_str kind_of(const struct tc_record *record)
{
	return tc_unquoted(tc_get(record, TC_KIND));
}

/* Passes the whole lines at hand that start like the record, up to the end of its kind. */
static size_t pass_rows_like(struct tc_input *in, const struct tc_record *record)
{
	const struct tc_str kind = tc_get(record, TC_KIND);
	const struct tc_str start = tc_between(record->text.at, kind.at + kind.size);
	size_t count = 0;

	for (struct tc_str rest; tc_starts(rest = tc_unread(in), start); count++) {
		const char *const end = memchr(rest.at, '\n', rest.size);

		if (!end || end[-1] != '}')
			break;
		tc_consume(in, (size_t)(end + 1 - rest.at), 1);
	}
	return count;
}

/* Gives the number of rows counted: this one, and those after it that need no parsing yet. */
static size_t count_rows(struct tc_job *job, const struct tc_record *record)
{
	struct tc_evidence_kind *const kind = TC_MAP_AT(&job->kinds, kind_of(record));
	size_t count = 1;

	if (kind->unread < ROWS_KEPT_AT_FIRST) {
		TC_APPEND(&kind->first, tc_row_of(job->tool, job->path, record));
		kind->last_kept_line = tc_line_number(job->tool->in);
	} else if (tc_has(record, TC_KIND)) {
		count += pass_rows_like(job->tool->in, record);
	}
	kind->unread += count;
	return count;
}

/* Gives the number of rows that it announces. */
static double read_header(struct tc_job *job, const struct tc_record *record)
{
	const struct tc_row *const header = tc_row_of(job->tool, job->path, record);

	if (tc_number(header, "version") != EVIDENCE_VERSION)
		tc_fail(job->tool, "%s: this evidence is from a newer release", job->path);
	return tc_number(header, "rows");
}

static void survey_evidence(struct tc_job *job)
{
	struct tc_record record;
	double due = 0;

	if (!start_reading(job, tc_path_of(job->folder, TC_EVIDENCE, NULL)))
		return;
	while (tc_next(job->tool, &record)) {
		if (!TC_IS(kind_of(&record), "evidence"))
			due -= (double)count_rows(job, &record);
		else if (due == 0)
			due = read_header(job, &record);
		else
			break;
		if (due < 0)
			break;
	}
	if (due != 0)
		tc_fail(job->tool, "%s: %s", job->path,
			due > 0 ? "it is cut short" : "this is not what tc-evidence wrote");
}

/* Only the lines between the first rows and the last one need to be parsed again. */
static void read_later_rows(struct tc_job *job, struct tc_str name, struct tc_evidence_kind *kind)
{
	struct tc_tool *const t = job->tool;
	struct tc_record record;
	struct tc_str skipped;

	if (!start_reading(job, tc_path_of(job->folder, TC_EVIDENCE, NULL)) || !tc_next_file(t))
		return;
	while (tc_line_number(t->in) < kind->last_kept_line && tc_next_line(t, &skipped))
		continue;
	while (kind->rows.count < kind->unread && tc_next(t, &record))
		if (tc_equal(kind_of(&record), name))
			TC_APPEND(&kind->rows,
				  filled(job, TC_EVIDENCE, tc_row_of(t, job->path, &record)));
}

static void read_evidence(struct tc_job *job, struct tc_str name, struct tc_evidence_kind *kind)
{
	TC_FOR_EACH (row, kind->first)
		TC_APPEND(&kind->rows, filled(job, TC_EVIDENCE, (struct tc_row *)row));
	if (kind->rows.count < kind->unread)
		read_later_rows(job, name, kind);
	kind->unread = 0;
}

/* Makes evidence from an older folder's summaries. Layers stand in for the outermost calls. */
static void make_do_with_summaries(struct tc_job *job)
{
	TC_FOR_EACH (row, tc_spans(job, TC_IO))
		if (tc_text(row, "op"))
			add_evidence(job, "io", row);
	TC_FOR_EACH (process, tc_group_processes(tc_spans(job, TC_PROCESSES))) {
		add_evidence(job, "process", process);
		TC_FOR_EACH (layer, tc_group(process->members, "cat")) {
			add_evidence(job, "layer", layer);
			add_evidence(job, "root", layer);
		}
	}
}

static void add_thread(struct tc_job *job, struct tc_row thread, double wall)
{
	struct tc_process *const process = thread.process;
	const char *const tid = tc_text(&thread, "tid");

	thread.time = wall;
	TC_APPEND(&job->threads, tc_add_copy(&process->threads, thread));
	tc_file(&job->by_tid, tid, process, job->threads.at[job->threads.count - 1]);
	process->start = fmin(process->start, tc_number(&thread, "start"));
	process->end = fmax(process->end, tc_number(&thread, "start") + wall);
	process->drives_gpu |= tid && tc_starts(tc_str_of(tid), TC_STR("GPU "));
}

/*
 * Aggregates do not say when their calls ran, only that their thread lasted at least so long. The
 * first one's interval may begin before the process does.
 */
static double least_wall(const struct tc_row *aggregates)
{
	const double born = aggregates->process ? aggregates->process->start : INFINITY;
	const double early = isinf(born) ? 0 : fmax(born - tc_number(aggregates, "start"), 0);

	return fmax(tc_number(aggregates, "wall") - early, aggregates->time);
}

/* A thread without spans is taken to last as long as its process, or else as the job. */
static void add_aggregated_thread(struct tc_job *job, const struct tc_row *row)
{
	const struct tc_process *const p = row->process;
	const double life =
		p->start <= p->end ? p->end - p->start : tc_number(job->facts, "wall_time");
	struct tc_row *const thread = tc_add_copy(&job->threads, *row);

	thread->time = fmax(life, least_wall(row));
	tc_file(&job->by_tid, tc_text(row, "tid"), p, thread);
}

static void find_threads(struct tc_job *job)
{
	struct tc_index aggregates = { 0 };

	TC_FOR_EACH (row, tc_evidence(job, "aggregated-io"))
		tc_file(&aggregates, tc_text(row, "tid"), row->process, row);
	TC_FOR_EACH (thread, tc_evidence(job, "thread"))
		if (thread->process && aggregates.sums.count)
			thread->process->start =
				fmin(thread->process->start, tc_number(thread, "start"));
	TC_FOR_EACH (thread, tc_evidence(job, "thread"))
		if (thread->process)
			add_thread(job, *thread,
				   fmax(tc_number(thread, "wall"),
					least_wall(tc_find(&aggregates, tc_text(thread, "tid"),
							   thread->process))));
	TC_FOR_EACH (row, aggregates.sums)
		if (row->process && !tc_find(&job->by_tid, row->name, row->process)->members.count)
			add_aggregated_thread(job, row);
	job->processes = tc_group_processes(tc_evidence(job, "process"));
	TC_FOR_EACH (row, job->processes) {
		struct tc_process *const p = row->process;

		/* The rank, parent and name may each be in only some of its rows. */
		TC_FOR_EACH (member, row->members) {
			p->rank = p->rank ? p->rank : tc_text(member, "rank");
			p->ppid = p->ppid ? p->ppid : tc_text(member, "ppid");
			p->name = p->name ? p->name : tc_text(member, "process");
		}
		if (!p->threads.count)
			add_thread(job, *row, row->time);
	}
	job->has_wall_times = tc_evidence(job, "thread").count;
	job->wall_name = job->has_wall_times ? "threads' wall time" : "traced time";
	job->wall = fmax(tc_sum(job->threads).time, tc_sum(tc_spans(job, TC_FUNCTIONS)).time);
}

static void sort_out_by_process(const struct tc_job *job, struct tc_evidence_kind *kind)
{
	kind->process_count = job->by_id.keys.count;
	kind->by_process = tc_lasting(kind->process_count, sizeof(*kind->by_process));
	TC_FOR_EACH (row, kind->rows)
		if (row->process)
			TC_APPEND(&kind->by_process[row->process->number], row);
}

struct tc_rows tc_evidence_of(struct tc_job *job, const char *kind,
			      const struct tc_process *process)
{
	struct tc_evidence_kind *const known = TC_MAP_AT(&job->kinds, tc_str_of(kind));

	if (known->unread)
		read_evidence(job, tc_str_of(kind), known);
	if (!process)
		return known->rows;
	if (!known->by_process)
		sort_out_by_process(job, known);
	return process->number < known->process_count ? known->by_process[process->number] :
							(struct tc_rows){ 0 };
}

struct tc_rows tc_evidence(struct tc_job *job, const char *kind)
{
	return tc_evidence_of(job, kind, NULL);
}

struct tc_rows tc_group_processes(struct tc_rows rows)
{
	struct tc_index index = { 0 };

	TC_FOR_EACH (row, rows)
		if (row->process)
			tc_file(&index, NULL, row->process, row);
	return index.sums;
}

struct tc_rows tc_threads_of(struct tc_job *job, struct tc_rows rows)
{
	struct tc_rows threads = { 0 };

	TC_FOR_EACH (own, tc_group_processes(rows)) {
		const bool has_tids = tc_json(own, "tid").size;

		TC_FOR_EACH (row, has_tids ? tc_group(own->members, "tid") : own->process->threads)
			TC_APPEND(&threads,
				  has_tids ? tc_find(&job->by_tid, row->name, own->process) : row);
	}
	return threads;
}

/* Leaves out iowait, since the same time is also in the state blocked. */
struct tc_index tc_scheduled_threads(struct tc_job *job)
{
	struct tc_index threads = { 0 };

	TC_FOR_EACH (row, tc_evidence(job, "state"))
		if (!tc_is(row->name, "iowait"))
			tc_file(&threads, tc_text(row, "tid"), row->process, row);
	return threads;
}

double tc_trace_length(struct tc_job *job)
{
	return fmax(tc_number(job->facts, "wall_time"),
		    tc_longest(tc_scheduled_threads(job).sums)->time);
}

/* A job has many rows for each name, so the answer is remembered. */
bool tc_waits(struct tc_job *job, const struct tc_row *row)
{
	const char *const cat = tc_text(row, "cat"), *const key[] = { row->name, cat };
	bool *const only_waits = TC_MAP_AT(&job->only_waits, TC_BYTES(key));

	if (job->only_waits.is_new)
		*only_waits = tc_only_waits(tc_real_name(row, "name")) || tc_only_waits(cat);
	return *only_waits;
}

bool tc_waits_on_channel(const struct tc_row *row)
{
	if (row->name && tc_is(tc_text(row, "op"), "lock"))
		return true;
	if (!row->name || !tc_is(tc_text(row, "op"), "other") || !tc_json(row, "file").size)
		return false;
	const struct tc_call *const call = tc_call_named(tc_str_of(row->name));

	return call &&
	       (call->op == TC_OP_READ || call->op == TC_OP_WRITE || call->position == TC_OPENS);
}

bool tc_job_open(struct tc_job *job, struct tc_tool *t, const char *folder)
{
	*job = (struct tc_job){ .tool = t, .folder = folder, .total = tc_want(t, "total") };
	if (access(folder, F_OK) != 0)
		tc_fail(t, "%s: %s", folder, strerror(errno));
	else if (!tc_has_result(job, TC_LAYERS) && !tc_has_result(job, TC_FUNCTIONS))
		tc_fail(t, "%s: not a results folder, as there is no %s; tc-analyse makes one",
			folder, tc_path_of(folder, TC_LAYERS, NULL));
	job->has_evidence = tc_has_result(job, TC_EVIDENCE);
	job->facts = tc_longest(tc_having(tc_result(job, TC_JOB), "kind", "job"));
	if (job->has_evidence)
		survey_evidence(job);
	else
		make_do_with_summaries(job);
	find_threads(job);
	return tc_ok(t);
}

void tc_job_close(struct tc_job *job)
{
	TC_MAP_FREE(&job->only_waits);
	TC_MAP_FREE(&job->kinds);
	TC_MAP_FREE(&job->by_id);
}
