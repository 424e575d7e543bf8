/* A job on GPUs is bound by the state in which they spend the most time. */
#include "gpu.h"

/* "aten::mm (41.0%) and aten::add (12.5%)". */
static const char *largest_operators(struct tc_job *job)
{
	struct tc_rows work = { 0 };
	struct tc_texts named = { 0 };

	TC_FOR_EACH (row, tc_evidence(job, "gpu-operator"))
		if (!tc_is(tc_text(row, "cat"), "collective"))
			TC_APPEND(&work, row);
	TC_FOR_EACH (row, tc_first(tc_ranked(tc_gpu_families(work, "name")), 2))
		TC_APPEND(&named, with_share(row->name, row->time / tc_sum(work).time));
	return tc_join(named, " and ");
}

static const char *advice_on_state(struct tc_job *job, const struct tc_row *state)
{
	if (tc_waits_for_host(state))
		return advice_on_idleness(job, *state);
	if (tc_is(state->name, "communication"))
		return advice_on_collective(job, tc_text(state, "because"));
	if (tc_is(state->name, "memory"))
		return "Keep the data on the GPU, or copy it through pinned memory on a stream of its own, beside the kernels.";
	if (tc_is(state->name, "compute"))
		return "Only less or faster work on the GPU shortens this run. Start with those operators: Nsight Compute shows what limits their kernels.";
	return "Profile with both ProfilerActivity.CPU and CUDA, and see whether another process shares the GPU.";
}

bool gpu_bound(struct diagnosis *d, struct finding *verdict)
{
	if (!tc_is_gpu_job(d->job))
		return false;
	const struct tc_gpus *const gpus = tc_gpus(d->job);
	const struct tc_row *const state = tc_longest(gpus->states);
	const bool is_one = gpus->devices.count == 1;

	verdict->headline =
		tc_phrase("%s %s of %s time %s.", is_one ? "The GPU spends" : "The GPUs spend",
			  tc_as_percent(state->time / gpus->window), is_one ? "its" : "their",
			  state_and_call(state));
	if (tc_is(state->name, "compute") && tc_evidence(d->job, "gpu-operator").count)
		verdict->headline =
			tc_phrase("%s The run is bound by the kernels, above all those of %s.",
				  verdict->headline, largest_operators(d->job));
	verdict->advice = advice_on_state(d->job, state);
	verdict->explains = even_gain(d, state->time, gpu_clock(d->job));
	return true;
}
