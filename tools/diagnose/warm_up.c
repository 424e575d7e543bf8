/* warm-up: a GPU waits for what its host does only once, such as loading kernels or compiling. */
#include "gpu.h"

static double time_in(struct tc_row warm_up, const char *because)
{
	return tc_sum(tc_having(warm_up.members, "because", because)).time;
}

static bool is_mostly(struct tc_row warm_up, const char *because)
{
	return 2 * time_in(warm_up, because) >= warm_up.time;
}

/* Whether most of it comes after a step that had none. */
static bool comes_again(struct tc_job *job, struct tc_row warm_up)
{
	const struct tc_rows states = tc_evidence(job, "gpu-step-state");
	bool was_warm = false;
	double later = 0;

	TC_FOR_EACH (step, tc_ordered_by(tc_evidence(job, "gpu-step"), "index")) {
		const double time =
			tc_in_gpu_state(tc_having(states, "index", tc_text(step, "index")),
					"warm-up")
				.time;

		later += was_warm ? time : 0;
		was_warm |= time <= 0;
	}
	return 2 * later >= warm_up.time;
}

const char *advice_on_warm_up(struct tc_job *job, struct tc_row warm_up)
{
	const bool is_again = comes_again(job, warm_up);

	if (is_mostly(warm_up, "compiling"))
		return is_again ?
			       worded_for(
				       job,
				       "torch.compile compiles again after the start, as it does for new shapes. TORCH_LOGS=recompiles says why; pad the input to a few shapes, or pass dynamic=True.",
				       "It compiles again after the start, as a JIT does for new shapes. Pad the input to a few shapes.") :
			       worded_for(
				       job,
				       "The GPU waits while torch.compile compiles. Run a few iterations before you profile or time it, and keep TORCHINDUCTOR_CACHE_DIR between runs; if it compiles again and again, TORCH_LOGS=recompiles says why.",
				       "The GPU waits while the host compiles. Run a few iterations before you profile or time it, and keep the compiler's cache between runs.");
	if (is_again)
		return "Later steps need kernels or graphs that the first ones did not, as new shapes do. Run each shape once beforehand, or pad the input to a few shapes.";
	return "This is paid once in each process, so a long run does not feel it. Run a few iterations before you profile or time it; a server should do so before its first request.";
}

static const char *describe(struct tc_row warm_up)
{
	return is_mostly(warm_up, "compiling")	   ? "compiling" :
	       is_mostly(warm_up, "graph capture") ? "the capture of graphs" :
						     "the first use of kernels and libraries";
}

static void check(struct diagnosis *d)
{
	if (!can_judge_gpus(d))
		return;
	const struct tc_row warm_up = tc_in_gpu_state(tc_evidence(d->job, "gpu-cause"), "warm-up");
	const struct clock clock = gpu_clock(d->job);
	struct finding *const finding =
		add_finding(d, warm_up.time, clock, even_gain(d, warm_up.time, clock));
	struct tc_texts parts = { 0 };

	if (!finding)
		return;
	const struct tc_rows kinds = tc_ranked(tc_group(warm_up.members, "because"));

	add_text(finding, "because", tc_longest(kinds)->name);
	finding->headline = tc_phrase(
		"Warm-up, above all %s, leaves %s idle for %s. That is %s of %s.",
		describe(warm_up), tc_gpus(d->job)->devices.count > 1 ? "the GPUs" : "the GPU",
		tc_as_time(warm_up.time), tc_as_percent(finding->share), clock.name);
	TC_FOR_EACH (kind, kinds)
		TC_APPEND(&parts,
			  tc_phrase("%s %s", tc_as_name(kind->name), tc_as_time(kind->time)));
	if (parts.count > 1)
		add_detail(finding, tc_phrase("Its parts: %s.", tc_join(parts, ", ")));
	claim_shared_state(d, finding, "warm-up");
	finding->advice = advice_on_warm_up(d->job, warm_up);
	finding->command = gpu_command(d->job, true, where_state("warm-up"), "because",
				       "--sort dur_sum --limit 20");
}

const struct rule warm_up_rule = { .name = "warm-up", .check = check };
