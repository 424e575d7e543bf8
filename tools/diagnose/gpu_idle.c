/* gpu-idle: a GPU has nothing to do, because of its host. */
#include "gpu.h"

#define NOTABLE_STALL 0.1 /* of the idle time */

static bool has_because(const struct tc_row *row)
{
	return tc_json(row, "because").size;
}

static const char *describe_stall(const struct tc_row *stall)
{
	const char *const call =
		tc_as_name(tc_longest(tc_group(stall->members, "stalled_by"))->name);

	return tc_is(stall->name, "item")	   ? "reads of a tensor's value, as by .item()" :
	       tc_is(stall->name, "pageable-copy") ? "copies of memory that is not pinned" :
	       tc_is(stall->name, "copy")	   ? "copies between host and GPU" :
	       tc_is(stall->name, "allocator") ?
					    tc_phrase("calls that allocate or free, such as %s",
						      call) :
					    tc_phrase("waits for the GPU in %s", call);
}

/* The name of the stall that has at least half of the idle time, or NULL. */
static const char *ruling_stall(struct tc_row idle)
{
	const struct tc_row *const stall = main_stall(idle.members);

	return 2 * stall->time >= idle.time ? stall->name : NULL;
}

static void explain(struct diagnosis *d, struct finding *finding, struct tc_row idle)
{
	const struct tc_row *const because =
		tc_longest(tc_gpu_families(tc_pick(idle.members, has_because), "because"));
	const struct tc_row *const stall = main_stall(idle.members);
	const double untraced = tc_sum(tc_having(idle.members, "because", NULL)).time;
	const struct tc_row work = tc_sum(tc_evidence(d->job, "gpu-device"));

	add_text(finding, "because", because->name);
	add_text(finding, "stall", ruling_stall(idle));
	if (stall->time >= NOTABLE_STALL * idle.time)
		add_detail(
			finding,
			tc_phrase(
				"%s of it is during or right after %s, which let the GPU's queue run empty.",
				tc_as_time(stall->time), describe_stall(stall)));
	if (ruling_stall(idle))
		return;
	if (untraced > because->time)
		add_detail(finding, tc_phrase("For %s the host is in no traced call.",
					      tc_as_time(untraced)));
	if (because->name && because->time == idle.time)
		add_detail(finding, tc_phrase("All of it is in %s.", tc_as_name(because->name)));
	else if (because->name && 10 * because->time >= untraced)
		add_detail(finding,
			   tc_phrase("The call that fills the most of it is %s, with %s.",
				     tc_as_name(because->name), tc_as_time(because->time)));
	if (tc_is(idle.name, "host") && work.count > 0)
		add_detail(finding, tc_phrase("The mean kernel or copy lasts %s.",
					      tc_as_time(work.time / work.count)));
}

/* Whether the idling goes on after the first step, in which the host has not yet got ahead. */
static bool goes_on(const struct diagnosis *d, struct tc_row idle)
{
	const struct tc_rows steps = tc_ordered_by(tc_evidence(d->job, "gpu-step"), "index");

	if (steps.count < FEWEST_STEPS)
		return true;
	const struct tc_rows first = tc_having(tc_evidence(d->job, "gpu-step-state"), "index",
					       tc_text(steps.at[0], "index"));
	const double later = idle.time - tc_in_gpu_state(first, idle.name).time;

	return later >= d->min_share * (tc_gpus(d->job)->window - tc_sum(first).time);
}

static struct finding *report(struct diagnosis *d, struct tc_row idle)
{
	const struct tc_gpus *const gpus = tc_gpus(d->job);
	struct finding *const finding =
		goes_on(d, idle) ? add_finding(d, idle.time, gpu_clock(d->job),
					       even_gain(d, idle.time, gpu_clock(d->job))) :
				   NULL;

	if (!finding)
		return NULL;
	add_text(finding, "cause", idle.name);
	finding->headline = tc_phrase(
		"%s idle for %s%s, %s. That is %s of %s.",
		gpus->devices.count > 1 ?
			tc_phrase("The %s are", tc_counted((double)gpus->devices.count, "GPU")) :
			"The GPU is",
		tc_as_time(idle.time), gpus->devices.count > 1 ? " in all" : "",
		describe_state(idle.name), tc_as_percent(finding->share), finding->clock.name);
	explain(d, finding, idle);
	claim_shared_state(d, finding, idle.name);
	finding->advice = advice_on_idleness(d->job, idle);
	finding->command =
		gpu_command(d->job, true, where_state(idle.name),
			    tc_phrase("cause%s%s", main_stall(idle.members)->name ? ",stall" : "",
				      tc_pick(idle.members, has_because).count ? ",because" : ""),
			    "--sort dur_sum --limit 20");
	return finding;
}

/* A stall idles the GPU while it lasts (sync) and afterwards (host), but is one finding. */
static void check(struct diagnosis *d)
{
	if (!tc_gpus(d->job)->devices.count && !tc_text(d->job->facts, "where") &&
	    tc_having(tc_spans(d->job, TC_LAYERS), "cat", "cpu_op").count) {
		not_checked(
			d,
			"PyTorch recorded no GPU work; if the run uses a GPU, profile with ProfilerActivity.CUDA");
		return;
	}
	if (!can_judge_gpus(d))
		return;
	const struct tc_rows causes = tc_evidence(d->job, "gpu-cause");
	const struct tc_row host = tc_in_gpu_state(causes, "host"),
			    sync = tc_in_gpu_state(causes, "sync");
	const struct tc_row more = host.time >= sync.time ? host : sync,
			    less = host.time >= sync.time ? sync : host;

	report(d, tc_in_gpu_state(causes, "data-loader"));
	struct finding *const finding = report(d, more);

	if (!ruling_stall(host) || ruling_stall(host) != ruling_stall(sync))
		report(d, less);
	else if (finding && is_notable(d, d->job, less.time))
		add_detail(finding, tc_phrase("For the same reason, another %s goes to %s.",
					      tc_as_time(less.time), describe_state(less.name)));
}

const struct rule gpu_idle_rule = { .name = "gpu-idle", .check = check };
