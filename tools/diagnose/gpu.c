#include "gpu.h"

bool can_judge_gpus(struct diagnosis *d)
{
	if (!tc_gpus(d->job)->devices.count)
		does_not_apply(d, "the traces have no GPU work");
	else if (tc_gpu_states_are_cut(d->job))
		not_checked(d, "--where has left out some of the GPU's states");
	return !d->note->message;
}

struct clock gpu_clock(struct tc_job *job)
{
	const struct tc_gpus *const gpus = tc_gpus(job);

	return (struct clock){ gpus->window, .name = gpus->devices.count > 1 ? "the GPUs' time" :
									       "the GPU's time" };
}

bool is_notable(const struct diagnosis *d, struct tc_job *job, double cost)
{
	return cost > 0 && cost * 1000 >= (double)d->min_cost &&
	       cost >= d->min_share * tc_gpus(job)->window;
}

void claim_state(struct finding *finding, const char *state, double time)
{
	if (time > 0)
		tc_add_copy(&finding->functions,
			    (struct tc_row){ tc_phrase("GPU state %s", state), .time = time });
}

void claim_shared_state(const struct diagnosis *d, struct finding *finding, const char *state)
{
	claim_state(finding, state, finding->cost);
	TC_FOR_EACH (earlier, d->findings) {
		TC_FOR_EACH (claim, earlier->functions)
			if (earlier != finding && claim->name == finding->functions.at[0]->name &&
			    10 * claim->time >= finding->cost)
				add_detail(finding,
					   tc_phrase("This includes %s of the finding %s.",
						     tc_as_time(claim->time), earlier->rule->name));
	}
}

double time_in_collectives(struct tc_job *job)
{
	return tc_sum(tc_having(tc_evidence(job, "gpu-operator"), "cat", "collective")).time;
}

bool is_send_or_receive(const char *collective)
{
	return tc_is(collective, "send") || tc_is(collective, "recv") ||
	       tc_is(collective, "send_recv");
}

const char *describe_state(const char *state)
{
	return tc_is(state, "compute")	     ? "computing" :
	       tc_is(state, "communication") ? "in communication that no compute hides" :
	       tc_is(state, "memory")	     ? "copying memory" :
	       tc_is(state, "data-loader")   ? "waiting for the data loader" :
	       tc_is(state, "warm-up")	     ? "waiting for the host to warm up" :
	       tc_is(state, "sync") ? "waiting for a host that synchronises, copies or allocates" :
	       tc_is(state, "host") ? "waiting for the host to launch work" :
				      "idle for a reason that the trace does not show";
}

const char *main_call(const struct tc_row *state)
{
	const char *const call = tc_text(state, "example");

	return tc_waits_for_host(state) && call && *call ? call : NULL;
}

const char *state_and_call(const struct tc_row *state)
{
	const char *const call = tc_is(state->name, "data-loader") ? NULL : main_call(state);

	return tc_phrase("%s%s", describe_state(state->name),
			 call ? tc_phrase(" (above all in %s)", tc_as_name(call)) : "");
}

const char *where_state(const char *state)
{
	if (tc_is(state, "host"))
		return "(cause == \"host\" or cause == \"launch\")";
	const bool is_work =
		tc_is(state, "compute") || tc_is(state, "communication") || tc_is(state, "memory");

	return where_is(is_work ? "name" : "cause", state);
}

/* The values of tc-analyse's --gpu-flags, as words for the shell, each after a blank. */
static const char *gpu_flags(const struct tc_job *job)
{
	const struct tc_texts options = tc_items(job->facts, "options");
	const char *flags = "";

	for (size_t i = 0; i + 1 < options.count; i += 2)
		if (tc_is(options.at[i], "--gpu-flags"))
			flags = tc_phrase("%s %s", flags, tc_shell_word(options.at[i + 1]));
	return flags;
}

const char *gpu_command(struct tc_job *job, bool of_states, const char *where, const char *keys,
			const char *table)
{
	return tc_phrase(
		"%s | tc-gpu -q%s%s | tc-where %s | tc-groupby --keys %s --values dur --stats sum | tc-table %s",
		parse_command(job, "tc-dft-parse tc-nsight-parse"), gpu_flags(job),
		of_states ? " --states" : "", where_word(job, where), keys, table);
}
