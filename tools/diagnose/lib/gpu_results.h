/* What a results folder says of GPUs. tc-gpu(1) defines the states, and tc-evidence(1) the rows. */
#ifndef TC_GPU_RESULTS_H
#define TC_GPU_RESULTS_H

#include "job_results.h"

struct tc_gpus {
	/* A sum of gpu-state rows for each device, named "rank 3" or "GPU 0", sorted by name. */
	struct tc_rows devices;
	struct tc_rows states;	  /* the job's, as tc_gpu_states gives them */
	double window;		  /* the devices' windows together */
	double steps;		  /* the devices' steps together, or 0 */
	double ranks, world_size; /* in the traces, and in the job; or 0 */

	struct tc_index names; /* gpu_results.c's own */
};

/* It has no devices if the traces have no GPU work. */
const struct tc_gpus *tc_gpus(struct tc_job *job);
/* The one of its devices that the others wait for, or an empty row. */
const struct tc_row *tc_last_device(struct tc_job *job);
/* Whether most of the threads' wall time is that of processes which drive a GPU. */
bool tc_is_gpu_job(struct tc_job *job);
/* Whether --where has left out some of the states, so that the rest say nothing of the whole. */
bool tc_gpu_states_are_cut(struct tc_job *job);
/* The name of a row's device, or NULL. `process` and `device` name the fields that identify it. */
const char *tc_gpu_name(const struct tc_gpus *gpus, const struct tc_row *row, const char *process,
			const char *device);

/* By name, with rank 9 before rank 10. */
struct tc_rows tc_in_natural_order(struct tc_rows devices);

/* A row's state: compute, communication, memory, or the cause of idling (launch counts as host). */
const char *tc_gpu_state(const struct tc_row *row);
/* A sum for every state, even an empty one, always in the same order. */
struct tc_rows tc_gpu_states(struct tc_rows rows);
/* The sum of the rows that are in that state. */
struct tc_row tc_in_gpu_state(struct tc_rows rows, const char *state);
/* Whether the row is idle time that the host is known to cause. */
tc_row_test tc_waits_for_host;

/* Idle time with work queued that looks suspect: the gap is long, or a kernel is missing. */
double tc_doubtful_gaps(struct tc_job *job);
/* Groups the rows by a field that holds a family, and names each sum by tc_real_name. */
struct tc_rows tc_gpu_families(struct tc_rows rows, const char *field);

#endif
