/* gpu-copies: a GPU only copies memory, with no compute to hide it. */
#include "gpu.h"

#include <math.h>

/* Of the rows of kind gpu-kernel, those of the copies with this family of names. */
static struct tc_row copies_named(struct tc_job *job, const char *name)
{
	struct tc_rows copies = { 0 };

	TC_FOR_EACH (row, tc_having(tc_evidence(job, "gpu-kernel"), "work", "memory"))
		if (tc_family_of(row->name) == tc_family_of(name))
			TC_APPEND(&copies, row);
	return tc_sum(copies);
}

static bool crosses_to_host(const char *direction)
{
	return tc_matches(direction, "*host*");
}

static const char *advice_on_copies(struct tc_job *job, const char *direction, bool is_pageable)
{
	if (is_pageable)
		return tc_phrase(
			"The host's memory is pageable, which makes a copy slow and blocking. Pin it %s on a stream of its own, or keep the data on the GPU.",
			worded_for(
				job, "(pin_memory=True) and copy with non_blocking=True",
				"(cudaMallocHost or hipHostMalloc) and copy with the Async calls"));
	if (crosses_to_host(direction) || tc_is(direction, "peer-to-peer"))
		return "Keep the data on the GPU that uses it, send it in a smaller type, or copy it on a stream of its own, beside the kernels.";
	return worded_for(
		job,
		"Copy and clear less within the GPU: see which operators do it, such as clone() and copy_(), and work in place or on views.",
		"Copy and clear less within the GPU: work in place, or swap pointers to buffers.");
}

/* A costlier finding of idle time that these transfers cause, by stalling the host; or NULL. */
static struct finding *stalled_finding(struct diagnosis *d, double cost)
{
	const struct tc_rows idle = tc_pick(tc_evidence(d->job, "gpu-cause"), tc_waits_for_host);
	const struct tc_row *const stall = main_stall(idle);

	if (stall->time <= 0 || !tc_matches(tc_text(stall, "stall"), "*copy"))
		return NULL;
	TC_FOR_EACH (finding, d->findings)
		if (finding->rule == &gpu_idle_rule && finding->cost >= cost &&
		    2 * stall->time >= finding->cost)
			return finding;
	return NULL;
}

static void check(struct diagnosis *d)
{
	if (!can_judge_gpus(d))
		return;
	const struct tc_rows causes = tc_evidence(d->job, "gpu-cause");
	const struct tc_row exposed = tc_in_gpu_state(causes, "memory");
	const struct tc_row *const most = tc_longest(tc_gpu_families(exposed.members, "because"));
	const struct tc_row copies = copies_named(d->job, most->name);
	const char *const direction = copies.count > 0 ? tc_text(&copies, "form") : NULL;
	const double bytes = tc_total(copies.members, "bytes");
	/* Transfers can hide behind as much compute as there is. Of the rest, half may be needless.
	 */
	const double hidden = crosses_to_host(direction) ?
				      fmin(exposed.time, tc_in_gpu_state(causes, "compute").time) :
				      0;
	const struct clock clock = gpu_clock(d->job);
	struct finding *const stalled =
		crosses_to_host(direction) && is_notable(d, d->job, exposed.time) ?
			stalled_finding(d, exposed.time) :
			NULL;

	if (stalled) {
		add_detail(
			stalled,
			tc_phrase("The copies themselves take another %s, which no compute hides.",
				  tc_as_time(exposed.time)));
		return;
	}
	struct finding *const finding = add_finding(
		d, exposed.time, clock, even_gain(d, fmax(hidden, exposed.time / 2), clock));

	if (!finding)
		return;
	finding->explains = even_gain(d, exposed.time, clock);
	add_text(finding, "because", most->name);
	add_text(finding, "direction", direction);
	finding->headline = tc_phrase(
		"%s goes to copies that no compute hides, the most of it to %s. That is %s of %s.",
		tc_as_time(exposed.time), tc_brief(most->name),
		tc_as_percent(exposed.time / clock.wall), clock.name);
	if (bytes > 0 && copies.time > 0)
		add_detail(finding,
			   tc_phrase("Those move %s at %s/s, %s at a time.", tc_as_size(bytes),
				     tc_as_size(bytes / copies.time * 1e6),
				     tc_as_size(bytes / copies.count)));
	finding->advice = advice_on_copies(d->job, direction, tc_matches(most->name, "*Pageable*"));
	claim_shared_state(d, finding, "memory");
	finding->command = gpu_command(d->job, false, where_is("work", "memory"), "name,operator",
				       "--sort dur_sum --limit 20");
}

const struct rule gpu_copies_rule = { .name = "gpu-copies", .check = check };
