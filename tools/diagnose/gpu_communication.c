/* gpu-communication: a GPU only communicates, with no compute to hide it. */
#include "gpu.h"

#define HARDLY_HIDDEN 0.9

/* If ranks cannot be matched, the first collectives may just be waiting for profilers to start. */
static double doubtful_time(struct tc_job *job, const struct waits *waits)
{
	return waits->why_unknown ? tc_sum(tc_evidence(job, "first-collectives")).time : 0;
}

/* Whether most time in collectives is waiting, leaving out stragglers and the profilers' start. */
static bool is_mostly_waiting(struct tc_job *job, const struct waits *waits)
{
	const double for_stragglers = waits->cost - waits->cost_in_first;

	return 2 * (waits->time - for_stragglers) >
	       time_in_collectives(job) - waits->time_in_first - for_stragglers;
}

static void explain(struct diagnosis *d, struct finding *finding, const struct waits *waits,
		    double exposed)
{
	const struct tc_gpus *const gpus = tc_gpus(d->job);
	const double all = time_in_collectives(d->job);
	const double doubtful = doubtful_time(d->job, waits);

	if (exposed >= HARDLY_HIDDEN * all)
		add_detail(finding, "Hardly any communication runs beside compute.");
	if (4 * doubtful >= finding->cost)
		add_detail(
			finding,
			tc_phrase(
				"The first collective takes %s, and may include a wait for profilers that started late.",
				tc_as_time(doubtful)));
	if (waits->why_unknown && gpus->ranks > 0 && gpus->ranks < gpus->world_size)
		add_detail(finding,
			   "Some of it may be waiting for a rank that is not in the traces.");
	if (4 * tc_doubtful_gaps(d->job) >= finding->cost)
		add_detail(
			finding,
			"Kernels seem to be missing from the traces, and those might hide some of it.");
}

static void check(struct diagnosis *d)
{
	if (!can_judge_gpus(d))
		return;
	const struct tc_row exposed =
		tc_in_gpu_state(tc_evidence(d->job, "gpu-cause"), "communication");
	const struct tc_row *const because =
		tc_longest(tc_gpu_families(exposed.members, "because"));
	const double all = time_in_collectives(d->job);
	const struct waits waits = find_waits(d);
	const double cost = exposed_communication(d->job, &waits),
		     doubtful = doubtful_time(d->job, &waits);

	if (all <= 0)
		does_not_apply(d, "the GPUs do not communicate");
	if (is_notable(d, d->job, cost) && 2 * doubtful > all &&
	    tc_evidence(d->job, "later-collectives").count &&
	    !is_notable(d, d->job, all - doubtful)) {
		not_checked(
			d,
			"only the first collective is long, and it may wait for profilers that started late");
		return;
	}
	/* Only as much can be hidden as there is compute to hide it. */
	const double compute = tc_in_gpu_state(tc_evidence(d->job, "gpu-cause"), "compute").time;
	const double saved =
		compute > 0 && !is_mostly_waiting(d->job, &waits) ? TC_MIN(cost, compute) : cost;
	const struct clock clock = gpu_clock(d->job);
	struct finding *const finding = add_finding(d, cost, clock, even_gain(d, saved, clock));

	if (!finding)
		return;
	finding->explains = even_gain(d, cost, clock);
	add_text(finding, "because", because->name);
	finding->headline = tc_phrase(
		"%s goes to communication that no compute hides, the most of it to %s. That is %s of %s.",
		tc_as_time(exposed.time), tc_as_name(because->name),
		tc_as_percent(exposed.time / clock.wall), clock.name);
	if (cost < 0.99 * exposed.time)
		add_detail(
			finding,
			tc_phrase(
				"Without the wait %s, %s is left.",
				waits.cost > 0 ?
					"for the straggler" :
					"in the first collective, for profilers that may have started late",
				tc_as_time(cost)));
	finding->advice = advice_on_collective(d->job, because->name);
	if (is_mostly_waiting(d->job, &waits)) {
		add_detail(
			finding,
			"Most of that time is no transfer, but waiting for whichever rank comes last.");
		finding->advice =
			"The ranks take turns to be late. Give them equal work in each step, as by batching sequences of like length, and see whether loading, logging or garbage collection stops them at different times.";
	}
	explain(d, finding, &waits, exposed.time);
	claim_shared_state(d, finding, "communication");
	finding->command = gpu_command(d->job, true, where_state("communication"), "because",
				       "--sort dur_sum --limit 20");
}

const struct rule gpu_communication_rule = { .name = "gpu-communication", .check = check };
