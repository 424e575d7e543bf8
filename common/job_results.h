/*
 * Reads a results folder as rows, each file when it is first asked for. What an older folder lacks
 * is made up for here. A file that is not there has no rows; one that is damaged fails the run.
 */
#ifndef TC_JOB_RESULTS_H
#define TC_JOB_RESULTS_H

#include "results.h"
#include "rows.h"

/* Its texts are NULL where the traces do not say. */
struct tc_process {
	const char *host, *source, *pid, *rank, *ppid, *name;

	struct tc_rows threads; /* each with its wall time as its `time` */
	double start, end;
	bool drives_gpu;
};

struct tc_job {
	struct tc_tool *tool;
	const char *folder;
	const struct tc_row *facts; /* the row of kind job: title, wall_time, paths and so on */
	bool has_evidence;	    /* without, there are only layers, roots and I/O by `op` */

	/* The rest is job_results.c's own. */
	struct tc_rows results[TC_RESULTS], processes, threads;
	bool is_read[TC_RESULTS];
	struct tc_index unread, evidence, by_id, by_tid, waits;
};

/* It needs no closing: see words.h. */
bool tc_job_open(struct tc_job *job, struct tc_tool *t, const char *folder);

const char *tc_path_of(const char *folder, enum tc_result result, const char *measure);
bool tc_has_result(const struct tc_job *job, enum tc_result result);
/*
 * A row's `time` is what its kind is weighed by: self time for spans and frames, the value for
 * samples, the count for events, and the duration for the rest.
 */
struct tc_rows tc_result(struct tc_job *job, enum tc_result result);
struct tc_rows tc_top_frames(struct tc_job *job, const char *measure);
/* Where there is no timeline, these are the transfers, each wholly in the step where it starts. */
struct tc_rows tc_timeline(struct tc_job *job, int64_t *bucket_ns, bool *is_spread);
/* The rows of spans alone. */
struct tc_rows tc_spans(struct tc_job *job, enum tc_result result);

/* The rows of one kind that tc-evidence(1) describes: all of them, or one process's. */
struct tc_rows tc_evidence(struct tc_job *job, const char *kind);
struct tc_rows tc_evidence_of(struct tc_job *job, const char *kind,
			      const struct tc_process *process);
/* A row for each process that has spans, with its traced time. */
struct tc_rows tc_processes(struct tc_job *job);
/* A sum for each process that the rows are of. */
struct tc_rows tc_group_processes(struct tc_rows rows);

/*
 * Threads, each with its wall time as its `time`: from its first start to its last end. Where the
 * evidence has none, a process is one thread, and its traced time has to do.
 */
struct tc_rows tc_threads(struct tc_job *job);
/* Those that the rows of evidence are of: the one with a row's `tid`, or else all its process's. */
struct tc_rows tc_threads_of(struct tc_job *job, struct tc_rows rows);
/* The sum over all the threads, and no less than the traced time. */
double tc_wall_time(struct tc_job *job);
/* Whether the evidence has wall times; and "threads' wall time", or else "traced time". */
bool tc_has_wall_times(struct tc_job *job);
const char *tc_wall_time_name(struct tc_job *job);

/* Whether a row's function, or its whole layer, only waits: see tc_only_waits. */
bool tc_waits(struct tc_job *job, const struct tc_row *row);
/* Whether a row of kind io has transfers on a pipe, a socket or a terminal, which wait too. */
tc_row_test tc_waits_on_channel;

#endif
