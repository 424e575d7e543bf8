/*
 * Which ranks wait for which. Waits in the first collective may only show whose profiler started
 * last.
 */
#include "gpu_matching.h"

#include <math.h>

/* The worst straggler waits under this share of the usual wait; any other, under the second. */
#define STRAGGLER_WAITS (2.0 / 3)
#define COMPANION_WAITS 0.25
/* With this share of their time in sends and receives, the ranks are taken for a pipeline. */
#define PIPELINE 0.01
/* If this share of the waiting is not hidden by compute, all of it counts as cost. */
#define MOSTLY_EXPOSED 0.75

static bool is_point_to_point(const struct tc_row *row)
{
	return tc_is(tc_text(row, "cat"), "collective") && is_send_or_receive(row->name);
}

/* Stages send all the time. A send now and then, as of a seed or a checkpoint, makes no pipeline.
 */
static bool is_pipeline(struct tc_job *job)
{
	const struct tc_gpus *const gpus = tc_gpus(job);
	const struct tc_row sends =
		tc_sum(tc_pick(tc_evidence(job, "gpu-operator"), is_point_to_point));

	return sends.time >= PIPELINE * gpus->window && sends.count > (double)gpus->devices.count &&
	       2 * sends.count >= gpus->steps;
}

/* Some rank always comes last. It is a straggler only if it also waits far less than is usual. */
static struct tc_rows choose_stragglers(const struct gpu_team *team)
{
	const struct tc_rows waits = team->own_waits, devices = team->devices;
	const char *const worst = tc_longest(tc_group_names(team->later))->name;
	struct tc_rows stragglers = { 0 };

	if (!tc_named(waits, worst) || !tc_named(devices, worst))
		return stragglers;
	const double usual = tc_ranked(waits).at[(waits.count - 1) / 2]->time;

	if (tc_named(waits, worst)->time >= STRAGGLER_WAITS * usual)
		return stragglers;
	TC_APPEND(&stragglers, tc_named(devices, worst));
	TC_FOR_EACH (wait, waits)
		if (wait->name != worst && wait->time < COMPANION_WAITS * usual &&
		    tc_named(devices, wait->name))
			TC_APPEND(&stragglers, tc_named(devices, wait->name));
	return stragglers;
}

static double exposed_time(struct tc_job *job)
{
	return tc_in_gpu_state(tc_evidence(job, "gpu-state"), "communication").time;
}

static double later_exposure(struct tc_job *job, struct tc_rows devices)
{
	double time = -tc_sum(evidence_of_gpus(job, "first-collectives", devices)).time;

	TC_FOR_EACH (device, devices)
		time += tc_in_gpu_state(device->members, "communication").time;
	return time;
}

static struct tc_row sum_of_named(struct tc_rows rows, struct tc_rows names)
{
	struct tc_rows picked = { 0 };

	TC_FOR_EACH (row, rows)
		if (tc_named(names, row->name))
			TC_APPEND(&picked, row);
	return tc_sum(picked);
}

/* Of several teams, `waits` keeps the one whose stragglers cost the most. */
static void blame(const struct diagnosis *d, struct tc_job *job, const struct gpu_team *team,
		  struct waits *waits)
{
	const struct tc_rows stragglers = choose_stragglers(team);

	if (!stragglers.count)
		return;
	const struct tc_row first = sum_of_named(team->first, stragglers);
	const struct tc_row rest = sum_of_named(team->later, stragglers);
	/* How much more exposed communication the others have than the worst straggler. */
	const double exposed =
		later_exposure(job, team->devices) -
		(double)team->devices.count * later_exposure(job, tc_first(stragglers, 1));
	const double later = fmin(exposed >= MOSTLY_EXPOSED * rest.time ? rest.time : exposed,
				  exposed_time(job));

	if (!is_notable(d, job, later) || later <= waits->cost - waits->cost_in_first)
		return;
	waits->stragglers = stragglers;
	waits->cost = fmin(later + first.time, exposed_time(job));
	waits->cost_in_first = waits->cost - later;
	waits->collectives = tc_sum(team->first).count + tc_sum(team->later).count;
	waits->times_last = team->by_totals ? 0 : first.count + rest.count;
}

static struct waits measure_waits(const struct diagnosis *d, struct tc_job *job)
{
	const struct tc_gpus *const gpus = tc_gpus(job);
	struct waits waits = { 0 };
	size_t matches = 0;

	if (is_pipeline(job))
		return (struct waits){
			.why_unknown =
				"the ranks send to each other as a pipeline's stages do, so they need not come together"
		};
	const struct gpu_teams teams = match_collectives(job);

	for (const struct gpu_team *team = teams.at; team < teams.at + teams.count; team++) {
		matches += team->first.count + team->later.count;
		waits.time += tc_sum(team->later).time;
		waits.time_in_first += tc_sum(team->first).time;
		blame(d, job, team, &waits);
	}
	if (matches)
		return waits;
	if (gpus->ranks > 0 && gpus->ranks < gpus->world_size)
		waits.why_unknown =
			tc_phrase("the traces have only %s of the %s", tc_as_count(gpus->ranks),
				  tc_counted(gpus->world_size, "rank"));
	else
		waits.why_unknown = "no collectives can be matched across the GPUs";
	return waits;
}

struct waits find_waits(struct diagnosis *d)
{
	if (!d->waits) {
		d->waits = tc_lasting(1, sizeof(*d->waits));
		*d->waits = measure_waits(d, d->job);
	}
	return *d->waits;
}

double exposed_communication(struct tc_job *job, const struct waits *waits)
{
	return fmax(exposed_time(job) - (waits->cost - waits->cost_in_first) - waits->time_in_first,
		    0);
}
