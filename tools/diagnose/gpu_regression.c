/*
 * regression, on a GPU: an operator's kernels take longer than in the baseline, or the GPU waits
 * longer. The host's own times are not compared, as any of its calls may wait for the device.
 */
#include "gpu.h"

#include <math.h>

/* The runs may differ in steps and devices, so the baseline's times are scaled to the job's. */
struct comparison {
	struct diagnosis *d;
	double least_growth;
	bool by_step;
	double units,
		scale; /* the job's steps on all devices, or its devices; over the baseline's */
	double before, after;
	struct clock clock;
};

/* The time that the run would take if the trace had no gaps. */
static double length_of(struct tc_job *job, bool by_step)
{
	return by_step ? tc_sum(tc_evidence(job, "gpu-step")).time :
			 tc_gpus(job)->window - tc_doubtful_gaps(job) -
				 tc_in_gpu_state(tc_evidence(job, "gpu-cause"), "unknown").time;
}

static const char *each(const struct comparison *c, double time)
{
	return tc_as_time(time / c->units);
}

static const char *unit_of(const struct comparison *c)
{
	return c->by_step ? " a step" : c->units > 1 ? " on each GPU" : "";
}

/* What merely took the place of something else, with the run no longer for it, is no regression. */
static struct finding *add_growth(const struct comparison *c, double old, double now,
				  bool may_replace)
{
	const double cost = may_replace ? fmin(now - old, c->after - c->before) : now - old;

	return now >= (1 + c->least_growth) * old ?
		       add_finding(c->d, cost, c->clock,
				   even_gain(c->d, cost, gpu_clock(c->d->job))) :
		       NULL;
}

static void add_whole(const struct comparison *c, struct finding *finding)
{
	add_detail(finding,
		   tc_phrase("%s went from %s to %s.", c->by_step ? "A step" : "The whole run",
			     each(c, c->before), each(c, c->after)));
}

/* A collective mostly waits, and work outside the steps was launched before the trace. */
static struct tc_rows operators_of(struct tc_job *job, bool by_step)
{
	struct tc_rows rows = { 0 };

	TC_FOR_EACH (row, tc_evidence(job, "gpu-operator"))
		if (!tc_is(tc_text(row, "cat"), "collective") &&
		    (!by_step || tc_json(row, "step").size))
			TC_APPEND(&rows, row);
	return tc_group_families(rows, "name"); /* a compiler numbers its kernels anew */
}

static void compare_operator(const struct comparison *c, struct tc_row old,
			     const struct tc_row *now)
{
	struct finding *const finding =
		add_growth(c, old.time * c->scale, now->time, old.count == 0);
	const char *const name = tc_real_name(now, "name"), *const field =
								    tc_is(tc_text(now, "cat"),
									  "operator") ?
									    "operator" :
									    "name";
	const double old_mean = old.time / fmax(old.count, 1),
		     new_mean = now->time / fmax(now->count, 1);
	/* Whichever grew by the larger factor. */
	const bool is_more = old_mean * now->count > new_mean * old.count * c->scale;

	if (!finding)
		return;
	add_text(finding, "name", name);
	add_text(finding, "cause",
		 old.count == 0 ? "new" :
		 is_more	? "more calls" :
				  "slower calls");
	if (old.count == 0) {
		finding->headline = tc_phrase("On the GPU, %s is new, and takes %s%s.",
					      tc_as_name(name), each(c, now->time), unit_of(c));
		finding->advice = "Find the change that brought it in, unless it was only renamed.";
	} else {
		finding->headline =
			tc_phrase("On the GPU, %s grew from %s to %s%s, by %s kernels.",
				  tc_as_name(name), each(c, old.time * c->scale),
				  each(c, now->time), unit_of(c), is_more ? "more" : "slower");
		add_detail(finding,
			   tc_phrase("It had %s of %s, and has %s of %s.",
				     tc_counted(round(old.count * c->scale / c->units), "kernel"),
				     tc_as_time(old_mean),
				     tc_as_count(round(now->count / c->units)),
				     tc_as_time(new_mean)));
		finding->advice =
			is_more ?
				"Look for a change to the model, for activation checkpointing, or for a fusion that was lost." :
				"See whether it runs other kernels now. Look at its shapes, dtype and memory format, at autocast and TF32, and at the versions of PyTorch, its libraries and the driver.";
	}
	add_whole(c, finding);
	const char *const where = where_like(field, name), *const table =
								   "--sort dur_sum --limit 10";

	finding->command =
		old.count == 0 ? gpu_command(c->d->job, false, where, "name", table) :
				 tc_phrase("%s && %s",
					   gpu_command(c->d->baseline, false, where, "name", table),
					   gpu_command(c->d->job, false, where, "name", table));
}

/* A throttled GPU or a larger batch slows all operators, and perhaps none stands out. */
static void compare_all_work(const struct comparison *c, double old, double now,
			     struct tc_rows growths)
{
	const struct tc_row *const most = tc_longest(growths);
	const char *const name = tc_real_name(most, "name");
	struct finding *const finding = add_growth(c, old, now, true);

	if (!finding)
		return;
	add_text(finding, "name", name);
	add_text(finding, "cause", "compute");
	finding->headline = tc_phrase(
		"The GPU's work grew from %s to %s%s, across many operators. %s grew the most, by %s.",
		each(c, old), each(c, now), unit_of(c), tc_as_name(name), each(c, most->time));
	add_whole(c, finding);
	finding->advice =
		"Look for what they have in common: the batch size, the dtype, the libraries' versions, or a GPU that is throttled or shared.";
	finding->command =
		gpu_command(c->d->job, false, "work != \"communication\"",
			    tc_is(tc_text(most, "cat"), "operator") ? "operator" : "name",
			    "--sort dur_sum --limit 20");
}

static void compare_operators(const struct comparison *c)
{
	struct diagnosis *const d = c->d;
	const struct tc_rows old = operators_of(d->baseline, c->by_step),
			     now = operators_of(d->job, c->by_step);
	const size_t known = d->findings.count;
	struct tc_index earlier = { 0 };
	struct tc_rows growths = { 0 };

	TC_FOR_EACH (row, old)
		tc_file(&earlier, row->name, NULL, row);
	TC_FOR_EACH (row, now) {
		compare_operator(c, *tc_find(&earlier, row->name, NULL), row);
		tc_add_copy(&growths, *row)->time -=
			c->scale * tc_find(&earlier, row->name, NULL)->time;
	}
	if (d->findings.count == known && find_waits(d, d->job).cost <= 0)
		compare_all_work(c, c->scale * tc_sum(old).time, tc_sum(now).time, growths);
}

/* The rows of the job's state, each less its like in the baseline. */
static struct tc_row growth_of(const struct comparison *c, struct tc_row old, struct tc_row now)
{
	struct tc_index earlier = { 0 };
	struct tc_rows grown = { 0 };

	TC_FOR_EACH (row, old.members)
		tc_file(&earlier, tc_text(row, "because"), tc_text(row, "stall"), row);
	TC_FOR_EACH (because, tc_group(now.members, "because")) {
		TC_FOR_EACH (row, tc_group(because->members, "stall")) {
			const double more =
				row->time -
				c->scale * tc_find(&earlier, because->name, row->name)->time;

			if (more > 0)
				tc_add_copy(&grown, *row)->time = more;
		}
	}
	struct tc_row growth = tc_sum(grown);

	growth.name = now.name;
	return growth;
}

static void compare_state(const struct comparison *c, const char *state)
{
	struct diagnosis *const d = c->d;
	struct tc_row old = tc_in_gpu_state(tc_evidence(d->baseline, "gpu-cause"), state);
	struct tc_row now = tc_in_gpu_state(tc_evidence(d->job, "gpu-cause"), state);
	const bool is_idle = !tc_is(state, "communication");

	if (!is_idle) {
		const struct waits old_waits = find_waits(d, d->baseline),
				   new_waits = find_waits(d, d->job);

		old.time = exposed_communication(d->baseline, &old_waits);
		now.time = exposed_communication(d->job, &new_waits);
	}
	struct finding *const finding = add_growth(c, old.time * c->scale, now.time, true);

	if (!finding)
		return;
	const struct tc_row growth = growth_of(c, old, now);
	const char *const because = tc_longest(tc_gpu_families(growth.members, "because"))->name;

	add_text(finding, "name", because);
	add_text(finding, "cause", state);
	finding->headline = tc_phrase(
		"The time that the GPU spends %s grew from %s to %s%s%s.", describe_state(state),
		each(c, old.time * c->scale), each(c, now.time), unit_of(c),
		because ? tc_phrase(", the most in %s", tc_as_name(because)) : "");
	add_whole(c, finding);
	claim_state(finding, state, finding->cost);
	finding->advice = is_idle ? advice_on_idleness(d->job, growth) :
				    advice_on_collective(d->job, because);
	finding->command = gpu_command(d->job, true, where_state(state),
				       because ? "because" : "name", "--sort dur_sum --limit 20");
}

bool compare_gpus(struct diagnosis *d, double least_growth)
{
	static const char *const states[] = { "data-loader", "host", "sync", "communication" };

	if (!tc_is_gpu_job(d->job) || !tc_is_gpu_job(d->baseline))
		return false;
	const struct tc_gpus *const old = tc_gpus(d->baseline), *const now = tc_gpus(d->job);
	struct comparison c = { d, least_growth, .by_step = old->steps > 0 && now->steps > 0 };

	c.units = c.by_step ? now->steps : (double)now->devices.count;
	c.scale = c.units / (c.by_step ? old->steps : (double)old->devices.count);
	c.before = length_of(d->baseline, c.by_step) * c.scale;
	c.after = length_of(d->job, c.by_step);
	c.clock = (struct clock){ c.before, .name = "the baseline's GPU time" };
	compare_operators(&c);
	for (size_t i = 0; i < TC_COUNT(states); i++)
		compare_state(&c, states[i]);
	return true;
}
