/* What the rules about GPUs share. */
#ifndef GPU_H
#define GPU_H

#include "diagnose/lib/gpu_results.h"
#include "rule.h"

#define FEWEST_STEPS 3 /* that are needed to compare steps */

/* gpu.c */

/* False, with a note, if the job's GPUs cannot be judged. */
bool can_judge_gpus(struct diagnosis *d);
struct clock gpu_clock(struct tc_job *job);
/* Whether the cost is large enough to be a finding, as a share of this job's GPU time. */
bool is_notable(const struct diagnosis *d, struct tc_job *job, double cost);
/* Says that this much of a finding is time in that state, so that causes.c can fold another. */
void claim_state(struct finding *finding, const char *state, double time);
/*
 * Claims the finding's whole cost, and adds a detail if an earlier finding has some of that time.
 */
void claim_shared_state(const struct diagnosis *d, struct finding *finding, const char *state);
/* All time in collectives, whether or not compute hides it. */
double time_in_collectives(struct tc_job *job);
bool is_send_or_receive(const char *collective);
/* "waiting for the data loader", "computing". */
const char *describe_state(const char *state);
/* For a sum of idle time, the host's call that fills the most of it; or NULL. */
const char *main_call(const struct tc_row *state);
/* describe_state for the sum's state, followed by its main_call. */
const char *state_and_call(const struct tc_row *state);
/* A command that sums the GPU's states, or else its activities, that pass `where`, by `keys`. */
const char *gpu_command(struct tc_job *job, bool of_states, const char *where, const char *keys,
			const char *table);
/* The test for one of tc_gpu_state's states. */
const char *where_state(const char *state);

/* gpu_advice.c */

/* The first text if the traces show PyTorch at work, and else the second. */
const char *worded_for(struct tc_job *job, const char *pytorch, const char *others);
/* Of these rows of kind gpu-cause, the sum for the costliest stall; or an empty row. */
const struct tc_row *main_stall(struct tc_rows idle);
/* For rows of kind gpu-cause that are all of one state. */
const char *advice_on_idleness(struct tc_job *job, struct tc_row idle);
const char *advice_on_collective(struct tc_job *job, const char *collective);

/* warm_up.c */

const char *advice_on_warm_up(struct tc_job *job, struct tc_row warm_up);

/* gpu_busy.c */

/* Completes the verdict on GPUs that mostly compute, for so long in all. */
void explain_busy_gpu(struct diagnosis *d, struct finding *verdict, double computing);

/* gpu_waits.c */

/* How long ranks wait for each other. A group's first collective is kept apart. */
struct waits {
	const char *why_unknown; /* or NULL */
	double collectives, time, time_in_first;

	/* The devices that the others wait for, if that is notable; the worst is first. */
	struct tc_rows stragglers;
	double cost, cost_in_first;
	double times_last; /* or 0, if only totals could be compared */
};

/* They are worked out once, however many rules ask. */
struct waits find_waits(struct diagnosis *d);
/* Communication that no compute hides, less what stragglers and the profiler's start explain. */
double exposed_communication(struct tc_job *job, const struct waits *waits);

/* gpu_lateness.c */

/* Adds to a finding of the rule straggler the cause, the advice and the command. */
void explain_late_gpu(struct diagnosis *d, struct finding *finding, const struct waits *waits);

#endif
