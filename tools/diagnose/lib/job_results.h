/*
 * Reads a results folder as rows. Each file, and each kind of evidence, is read when it is first
 * asked for. For a folder without evidence, the summaries stand in as far as they can. A missing
 * file gives no rows; a damaged one fails the run.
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
	uint32_t number; /* from 0, within its job */
};

/* One kind of evidence. Its rows are filled in, and sorted out by process, only on demand. */
struct tc_evidence_kind {
	size_t unread;		 /* how many rows are not in `rows` yet */
	struct tc_rows first;	 /* the first of those */
	uint64_t last_kept_line; /* the line of the last of `first` */
	struct tc_rows rows;
	struct tc_rows *by_process; /* by its number */
	size_t process_count;
};

struct tc_job {
	struct tc_tool *tool;
	const char *folder;
	const struct tc_row *facts; /* the row of kind job: title, wall_time, paths and so on */
	bool has_evidence;	    /* if not, the only kinds are process, layer, root and io */

	/*
	 * The processes and threads that have spans. A process's time is its traced time; a
	 * thread's is its wall time, from first start to last end. If the evidence has no threads,
	 * each process counts as one thread, with its traced time for a wall time.
	 */
	struct tc_rows processes, threads;
	double wall;	       /* of all the threads */
	const char *wall_name; /* "threads' wall time", or else "traced time" */
	bool has_wall_times;

	/* The rest is job_results.c's own. */
	struct tc_rows results[TC_RESULTS];
	bool is_read[TC_RESULTS];
	tc_field total;	  /* of a tree's nodes */
	const char *path; /* of the file that is being read */
	TC_MAP(struct tc_evidence_kind) kinds;
	TC_MAP(void *) by_id; /* the processes */
	struct tc_index by_tid;
	TC_MAP(bool) only_waits;	/* by name and layer */
	const struct tc_gpus *gpus;	/* see gpu_results.h */
	struct tc_rows critical_path;	/* see path.h */
	const struct tc_phases *phases; /* see phases.h */
	double run_length;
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
/* The nodes of a call tree whose total, their weight, is at least this. Callers come first. */
struct tc_rows tc_tree_nodes(struct tc_job *job, const char *measure, double least);
/*
 * The timeline's rows. A folder without a timeline gives the bandwidth's rows instead, and
 * `is_spread` is false: each transfer then counts wholly in the bucket where it starts.
 */
struct tc_rows tc_timeline(struct tc_job *job, int64_t *bucket_ns, bool *is_spread);
/* The rows of spans alone. */
struct tc_rows tc_spans(struct tc_job *job, enum tc_result result);

/* The rows of one kind that tc-evidence(1) describes: all of them, or one process's. */
struct tc_rows tc_evidence(struct tc_job *job, const char *kind);
struct tc_rows tc_evidence_of(struct tc_job *job, const char *kind,
			      const struct tc_process *process);
/* Groups the rows by process, leaving out those that have none. */
struct tc_rows tc_group_processes(struct tc_rows rows);
/* The threads behind the rows: the one with a row's `tid`, or else all threads of its process. */
struct tc_rows tc_threads_of(struct tc_job *job, struct tc_rows rows);
/* Each thread's time in all scheduler states. The index's key is the tid and the process. */
struct tc_index tc_scheduled_threads(struct tc_job *job);
/* The job's wall time; or, if that is longer, a scheduled thread's. 0 if neither is known. */
double tc_trace_length(struct tc_job *job);

/* Whether a row's function, or its whole layer, only waits: see tc_only_waits. */
bool tc_waits(struct tc_job *job, const struct tc_row *row);
/* Whether a row of kind io is of waits: for a file's lock, or on a pipe, socket or terminal. */
tc_row_test tc_waits_on_channel;

#endif
