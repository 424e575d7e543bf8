/* slow-step, on a GPU: its steps are timed on the device, as the host's run ahead of it. */
#include "gpu.h"
#include "slow_step.h"

#include <math.h>

#define MORE_WORK 1.02 /* times the usual number of kernels and copies */

/* The slow steps, from the first to the last. */
struct range {
	double first, last, count; /* the count is of all devices' steps */
};

static bool is_within(const struct tc_row *row, struct range range)
{
	return first_step(row) >= range.first && first_step(row) <= range.last;
}

/* The rows' sum over the slow steps, less the count and time of as many median steps. */
static struct tc_row excess_of(const struct loop *s, struct tc_rows rows, struct range range)
{
	struct tc_rows within = { 0 }, times = { 0 }, counts = { 0 };
	struct tc_index steps = { 0 };

	TC_FOR_EACH (row, rows) {
		if (!tc_json(row, "index").size)
			continue;
		tc_file(&steps, tc_text(row, "index"), NULL, row);
		if (is_within(row, range))
			TC_APPEND(&within, row);
	}
	TC_FOR_EACH (step, s->steps) {
		const struct tc_row *const sum = tc_find(&steps, tc_text(step, "index"), NULL);

		if (is_within(step, range))
			continue;
		tc_add_copy(&times, (struct tc_row){ .time = sum->time / step->count });
		tc_add_copy(&counts, (struct tc_row){ .weight = sum->count / step->count });
	}
	struct tc_row excess = tc_sum(within);

	excess.time -= tc_quantile(times, 0.5) * range.count;
	excess.count -= tc_quantile(counts, 0.5) * range.count;
	return excess;
}

/* What the slow steps spend their extra time on: work, idling, or else communication. */
static struct tc_rows share_out(struct tc_job *job, const struct loop *s, struct range range,
				double cost)
{
	struct tc_rows excesses = { 0 };

	tc_add_copy(&excesses, excess_of(s, tc_evidence(job, "gpu-step-work"), range))->name =
		"compute";
	TC_FOR_EACH (state, tc_gpu_states(tc_evidence(job, "gpu-step-state")))
		if (tc_waits_for_host(state))
			tc_add_copy(&excesses, excess_of(s, state->members, range))->name =
				state->name;
	const double rest = cost - tc_sum(excesses).time;

	if (time_in_collectives(job) > 0)
		tc_add_copy(&excesses, (struct tc_row){ "communication", .time = rest });
	return excesses;
}

static const char *advice_for(const struct loop *s, struct run run, const char *state)
{
	if (!run.first)
		return "A slow start is warm-up: compiling, tuning kernels, filling the allocator or starting the loader's workers. Give the profiler's schedule more wait or warmup steps.";
	if (tc_is(state, "data-loader"))
		return "If an epoch begins there, set persistent_workers=True; otherwise raise num_workers and prefetch_factor, and look for slow samples or storage.";
	if (tc_is(state, "compute"))
		return "The same kernels take longer: see whether the input is larger then, or the GPU is throttled or shared.";
	if (tc_is(state, "communication"))
		return "See whether a rank was held up then, or the network was busy.";
	return s->steps.at[run.first] == s->steps.at[run.end - 1] ?
		       "See what the host did then. Save checkpoints in the background (torch.distributed.checkpoint.async_save); if torch.compile compiled again, TORCH_LOGS=recompiles says why." :
		       "See what the host does from the first of them on, and whether another process took its cores.";
}

static void report(struct diagnosis *d, const struct loop *s, struct run run)
{
	struct range range = { first_step(s->steps.at[run.first]),
			       last_step(s->steps.at[run.end - 1]), 0 };
	double time = 0;

	for (size_t i = run.first; i < run.end; i++) {
		range.count += s->steps.at[i]->count;
		time += s->steps.at[i]->time * s->steps.at[i]->count;
	}
	const double cost = time - s->norm * range.count;

	/* The first step may be a step longer, as the host's work is not yet hidden. */
	if (!is_notable(d, d->job, cost) || (run.end == 1 && cost < s->norm * range.count))
		return;
	const struct tc_rows excesses = share_out(d->job, s, range, cost);
	const struct tc_row *const most = tc_longest(excesses), *const work = excesses.at[0];
	const double activities = tc_sum(work->members).count;
	const bool is_idle = tc_waits_for_host(most);

	/* A step with more kernels, such as the optimizer's after accumulating, is not slow. */
	if (!is_idle && activities > MORE_WORK * (activities - work->count))
		return;
	/* In the first step, ranks wait for those whose profilers started later. */
	if (run.end == 1 && tc_is(most->name, "communication"))
		return;
	struct finding *const finding =
		add_finding(d, cost, s->clock, even_gain(d, cost, s->clock));
	const char *const because = main_call(most);
	const bool has_straggler = find_waits(d).cost > 0;

	if (!finding)
		return;
	add_text(finding, "name", s->name);
	add_id(finding, "index", tc_phrase("%.0f", range.first));
	add_id(finding, "last_index", tc_phrase("%.0f", range.last));
	add_text(finding, "cause", most->name);
	add_text(finding, "because", because);
	finding->because = because ? because : tc_phrase("%s", most->name);
	finding->headline = tc_phrase(
		"On the GPU, %s %s, %.1f times the usual %s.",
		range.first < range.last ?
			tc_phrase("steps %.0f to %.0f each last", range.first, range.last) :
			tc_phrase("step %.0f lasts", range.first),
		tc_as_time(time / range.count), time / range.count / s->norm, tc_as_time(s->norm));
	add_detail(finding, tc_phrase("It spends %s more %s.",
				      tc_as_time(fmin(most->time, cost) / range.count),
				      state_and_call(most)));
	TC_FOR_EACH (excess, excesses)
		claim_state(finding,
			    has_straggler && tc_is(excess->name, "communication") ? "waiting" :
										    excess->name,
			    excess->time);
	finding->advice = advice_for(s, run, most->name);
	finding->command =
		gpu_command(d->job, is_idle,
			    tc_phrase("%s and step >= %.0f and step <= %.0f",
				      is_idle			   ? where_state(most->name) :
				      tc_is(most->name, "compute") ? "work != \"communication\"" :
								     "has collective",
				      range.first - 2, fmin(range.last, range.first + 10) + 2),
			    because ? "step,because" : "step",
			    because ? "--sort dur_sum --limit 20" : "--limit 20");
}

/* Takes consecutive steps on the same number of devices. A break starts another recording. */
static struct loop take_loop(struct tc_job *job, struct tc_rows steps, size_t *next)
{
	struct loop s = { "ProfilerStep#", .clock = gpu_clock(job) };

	for (; *next < steps.count; ++*next) {
		const struct tc_row *const step = steps.at[*next];
		const struct tc_row *const last = s.steps.count ? steps.at[*next - 1] : NULL;

		if (last && (first_step(step) != last_step(last) + 1 ||
			     (first_step(step) == last_step(step) && step->count != last->count)))
			break;
		tc_add_copy(&s.steps, *step)->time /= fmax(step->count, 1);
	}
	return s;
}

static void check(struct diagnosis *d)
{
	if (!can_judge_gpus(d))
		return;
	const struct tc_rows steps = tc_ordered_by(tc_evidence(d->job, "gpu-step"), "index");
	const char *why = steps.count ? "the traces have fewer than three steps in a row" :
					"the traces mark no steps";

	for (size_t next = 0; next < steps.count;) {
		struct loop s = take_loop(d->job, steps, &next);

		if (s.steps.count < FEWEST_STEPS)
			continue;
		s.norm = find_norm(&s);
		why = s.norm > 0 || !why ? NULL : "the steps differ too much to be the same work";
		for (struct run run = { 0 }; s.norm > 0 && next_run(&s, &run, s.norm);)
			report(d, &s, run);
	}
	if (why)
		not_checked(d, why);
}

const struct rule gpu_slow_step_rule = { .name = "slow-step", .check = check };
