/* straggler, among GPUs: the other ranks wait for one, or for a few, in their collectives. */
#include "gpu.h"

#define NAMED 8	       /* the stragglers that a finding names */
#define MORE_WORK 1.05 /* times the usual number of kernels and copies */
#define EXPLAINS 0.25  /* of another rank's wait */

/* "rank 3, rank 4 and rank 5 on node2". It adds the fields that name the worst. */
static const char *name_stragglers(struct finding *finding, struct tc_rows late)
{
	const struct tc_process *const worst = late.at[0]->process;
	const size_t listed = TC_MIN(late.count - 1, NAMED);
	const char *host = worst ? worst->host : NULL;

	if (worst) {
		add_id(finding, "rank", worst->rank);
		add_text(finding, host ? "host" : "source", host ? host : worst->source);
		add_id(finding, "pid", worst->pid);
	}
	add_id(finding, "device", tc_text(late.at[0], "device"));
	add_id(finding, "processes", tc_phrase("%zu", tc_group_processes(late).count));
	TC_FOR_EACH (device, late)
		host = device->process && device->process->host == host ? host : NULL;
	late = tc_in_natural_order(late);
	return tc_phrase("%s%s%s%s", tc_join(tc_names_of(tc_first(late, listed)), ", "),
			 listed ? " and " : "",
			 late.count - listed > 1 ? tc_phrase("%zu more", late.count - listed) :
						   late.at[listed]->name,
			 host && worst->rank ? tc_phrase(" on %s", tc_as_name(host)) : "");
}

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

static const char *advice_for(struct tc_job *job, const struct tc_row *late, const char *state)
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
static void explain(struct diagnosis *d, struct finding *finding, const struct waits *waits)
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
	finding->advice = advice_for(d->job, late, most->name);
}

static const char *keys_of_device(const struct tc_gpus *gpus, const struct tc_process *p)
{
	if (gpus->ranks == (double)gpus->devices.count)
		return "rank";
	return p && p->rank ? "rank,device" : p && p->pid ? "pid,device" : "device";
}

static void check(struct diagnosis *d)
{
	if (!can_judge_gpus(d))
		return;
	const struct tc_gpus *const gpus = tc_gpus(d->job);
	const struct waits waits = find_waits(d, d->job);

	struct finding *const finding = add_finding(d, waits.cost, gpu_clock(d->job),
						    even_gain(d, waits.cost, gpu_clock(d->job)));

	if (time_in_collectives(d->job) <= 0)
		does_not_apply(d, "the GPUs do not communicate");
	else if (waits.why_unknown)
		not_checked(d, waits.why_unknown);
	else if (!finding && waits.time_in_first > waits.time &&
		 is_notable(d, d->job, waits.time_in_first))
		not_checked(
			d,
			"the ranks wait mostly in their first collective, which may only show whose profiler started last");
	if (!finding)
		return;
	finding->headline = tc_phrase(
		"The other GPUs wait %s in all for %s, which %s last to %s of %s.",
		tc_as_time(waits.cost), name_stragglers(finding, waits.stragglers),
		waits.stragglers.count > 1 ? "come" : "comes", tc_as_count(waits.times_last),
		tc_counted(waits.collectives, "collective"));
	if (4 * waits.cost_in_first >= waits.cost)
		add_detail(
			finding,
			tc_phrase(
				"%s of that is in the first, which may only show that its profiler started late.",
				tc_as_time(waits.cost_in_first)));
	explain(d, finding, &waits);
	claim_state(finding, "waiting", waits.cost);
	finding->command = gpu_command(d->job, false, "symmetric == true",
				       keys_of_device(gpus, waits.stragglers.at[0]->process),
				       "--sort dur_sum --reverse --limit 20");
}

const struct rule gpu_straggler_rule = { .name = "straggler", .check = check };
