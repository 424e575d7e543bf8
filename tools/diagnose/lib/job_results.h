/*
 * Reads a results folder as rows, each file and kind when it is first asked for. What an older
 * folder lacks is made up for here. A file that is not there has no rows; one that is damaged fails
 * the run.
 */
#ifndef TC_JOB_RESULTS_H
#define TC_JOB_RESULTS_H

#include "intern.h"
#include "parsers/lib/results.h"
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

	/*
	 * Those that have spans: processes with their traced time, and threads with their wall
	 * time, from first start to last end. If the evidence has no threads, a process counts as
	 * one, and its traced time has to do.
	 */
	struct tc_rows processes, threads;
	double wall;	       /* of all the threads */
	const char *wall_name; /* "threads' wall time", or else "traced time" */
	bool has_wall_times;

	/* The rest is job_results.c's own. */
	struct tc_rows results[TC_RESULTS];
	bool is_read[TC_RESULTS];
	struct tc_index unread, evidence, by_id, by_tid;
	TC_MAP(bool) only_waits;    /* by name and layer */
	const struct tc_gpus *gpus; /* see gpu_results.h */
};

/* False if the folder cannot be read. Close the job either way; its rows outlast that. */
bool tc_job_open(struct tc_job *job, struct tc_tool *t, const char *folder);
void tc_job_close(struct tc_job *job);

const char *tc_path_of(const char *folder, enum tc_result result, const char *measure);
bool tc_has_result(const struct tc_job *job, enum tc_result result);
/*
 * A row's weight depends on its kind: self time for spans and frames, the value for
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
/* A sum for each process that the rows are of. */
struct tc_rows tc_group_processes(struct tc_rows rows);
/* The threads that the rows are of: the one with a row's `tid`, or else all of its process's. */
struct tc_rows tc_threads_of(struct tc_job *job, struct tc_rows rows);
/* For how long the scheduler followed each thread, by its tid and its process. */
struct tc_index tc_scheduled_threads(struct tc_job *job);
/* The job's wall time; or, if that is longer, a scheduled thread's. 0 if neither is known. */
double tc_trace_length(struct tc_job *job);

/* Whether a row's function, or its whole layer, only waits: see tc_only_waits. */
bool tc_waits(struct tc_job *job, const struct tc_row *row);
/* Whether a row of kind io has transfers on a pipe, a socket or a terminal, which wait too. */
tc_row_test tc_waits_on_channel;

#endif
