/* What a results folder says of GPUs. tc-gpu(1) defines the states, and tc-evidence(1) the rows. */
#ifndef TC_GPU_RESULTS_H
#define TC_GPU_RESULTS_H

#include "job_results.h"

struct tc_gpus {
	/* Each is a sum of gpu-state rows, named as "rank 3" or "GPU 0". They are in order. */
	struct tc_rows devices;
	struct tc_rows states;	  /* the job's, as tc_gpu_states gives them */
	double window;		  /* the devices' windows together */
	double steps;		  /* the devices' steps together, or 0 */
	double ranks, world_size; /* in the traces, and in the job; or 0 */

	struct tc_index names; /* gpu_results.c's own */
};

/* It has no devices if the traces have no GPU work. */
const struct tc_gpus *tc_gpus(struct tc_job *job);
/* Whether most of the threads' wall time is that of processes which drive a GPU. */
bool tc_is_gpu_job(struct tc_job *job);
/* Whether --where has left out some of the states, so that the rest say nothing of the whole. */
bool tc_gpu_states_are_cut(struct tc_job *job);
/* The name of the device that a row is of, given the fields with its process and its number. */
const char *tc_gpu_name(const struct tc_gpus *gpus, const struct tc_row *row, const char *process,
			const char *device);

/* By name, with rank 9 before rank 10. */
struct tc_rows tc_in_natural_order(struct tc_rows devices);

/* compute, communication or memory; or the cause of idle time, with launch counted as host. */
const char *tc_gpu_state(const struct tc_row *row);
/* A sum for each of those, always in the same order. */
struct tc_rows tc_gpu_states(struct tc_rows rows);
/* The sum of the rows of one of those. */
struct tc_row tc_in_gpu_state(struct tc_rows rows, const char *state);
/* Whether it is idle time that the host is known to cause. */
tc_row_test tc_waits_for_host;

/* The time in gaps before queued work that are long, or where a kernel is known to be missing. */
double tc_doubtful_gaps(struct tc_job *job);
/* A sum for each family in the rows' field, with the name that it goes by. */
struct tc_rows tc_gpu_families(struct tc_rows rows, const char *field);

#endif
