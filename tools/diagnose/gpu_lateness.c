/* What delays a GPU that the others wait for. */
#include "gpu.h"

#define MORE_WORK 1.05 /* times the usual number of kernels and copies */
#define EXPLAINS 0.25  /* of another rank's wait */

static double usual_time_in(const struct tc_gpus *gpus, const char *state)
{
	struct tc_rows times = { 0 };

	TC_FOR_EACH (device, gpus->devices)
		tc_add_copy(&times, tc_in_gpu_state(device->members, state));
	return tc_ranked(times).at[times.count / 2]->time;
}

static bool has_more_work(struct tc_job *job, const struct tc_row *late)
{
	struct tc_index counts = { 0 };

	TC_FOR_EACH (row, tc_weighed_by(tc_evidence(job, "gpu-device"), "count"))
		tc_file(&counts, tc_gpu_name(tc_gpus(job), row, "of", "device"), NULL, row);
	return tc_find(&counts, late->name, NULL)->weight >
	       MORE_WORK * tc_quantile(counts.sums, 0.5);
}

static const char *advice_on_lateness(struct tc_job *job, const struct tc_row *late,
				      const char *state)
{
	if (tc_is(state, "compute") && has_more_work(job, late))
		return "It runs more kernels than the other ranks: share that work out evenly.";
	if (tc_is(state, "compute"))
		return "Its kernels are slower. If its batches, sequences or shards are larger, even them out; otherwise see whether its GPU is throttled or shared (nvidia-smi -q -d PERFORMANCE).";
	if (tc_is(state, "memory"))
		return "Its copies take longer: see whether it moves more data, or its link to the host is slower.";
	if (tc_is(state, "data-loader"))
		return "Its batches come later: see whether its shard of the data is larger or on slower storage, or its loader's workers have fewer cores.";
	return "Its host is slower: see whether only this rank logs, evaluates or saves, or whether it shares its cores with other processes.";
}

/* Finds the state in which the worst straggler spends the time that the others wait. */
static void find_late_state(struct diagnosis *d, struct finding *finding, const struct waits *waits)
{
	const struct tc_gpus *const gpus = tc_gpus(d->job);
	const struct tc_row *const late = waits->stragglers.at[0];
	const double others = (double)TC_MAX(gpus->devices.count - waits->stragglers.count, 1);
	struct tc_rows excess = { 0 };

	TC_FOR_EACH (state, tc_gpu_states(late->members)) {
		if (!tc_is(state->name, "compute") && !tc_is(state->name, "memory") &&
		    !tc_waits_for_host(state))
			continue;
		const double more = state->time - usual_time_in(gpus, state->name);

		tc_add_copy(&excess, *state)->time = more;
		claim_state(finding, state->name, more * (double)waits->stragglers.count);
	}
	const struct tc_row *const most = tc_longest(excess);
	const double time = tc_sum(most->members).time;

	finding->advice =
		"The trace does not show what delays it. Compare its timeline with another rank's, and see whether its node is slow or busy.";
	if (most->time < EXPLAINS * (waits->cost - waits->cost_in_first) / others)
		return;
	add_text(finding, "cause", most->name);
	add_text(finding, "because", main_call(most));
	add_detail(finding, tc_phrase("The GPU of %s spends %s %s, against the usual %s.",
				      late->name, tc_as_time(time), state_and_call(most),
				      tc_as_time(time - most->time)));
	finding->advice = advice_on_lateness(d->job, late, most->name);
}

static const char *keys_of_device(const struct tc_gpus *gpus, const struct tc_process *p)
{
	if (gpus->ranks == (double)gpus->devices.count)
		return "rank";
	return p && p->rank ? "rank,device" : p && p->pid ? "pid,device" : "device";
}

void explain_late_gpu(struct diagnosis *d, struct finding *finding, const struct waits *waits)
{
	if (4 * waits->cost_in_first >= waits->cost)
		add_detail(
			finding,
			tc_phrase(
				"%s of that is in the first, which may only show that its profiler started late.",
				tc_as_time(waits->cost_in_first)));
	find_late_state(d, finding, waits);
	claim_state(finding, "waiting", waits->cost);
	finding->command =
		gpu_command(d->job, false, "symmetric == true",
			    keys_of_device(tc_gpus(d->job), waits->stragglers.at[0]->process),
			    "--sort dur_sum --reverse --limit 20");
}
