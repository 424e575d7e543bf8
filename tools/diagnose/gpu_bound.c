/* A job on GPUs is bound by the state in which they spend the most time. */
#include "gpu.h"

static const char *advice_on_state(struct tc_job *job, const struct tc_row *state)
{
	if (tc_waits_for_host(state))
		return advice_on_idleness(job, *state);
	if (tc_is(state->name, "communication"))
		return advice_on_collective(job, tc_text(state, "because"));
	if (tc_is(state->name, "memory"))
		return "Keep the data on the GPU, or copy it through pinned memory on a stream of its own, beside the kernels.";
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
	if (tc_is(state->name, "compute"))
		explain_busy_gpu(d, verdict, state->time);
	else
		verdict->advice = advice_on_state(d->job, state);
	verdict->explains = even_gain(d, state->time, gpu_clock(d->job));
	return true;
}
