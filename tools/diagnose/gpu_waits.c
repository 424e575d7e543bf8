/*
 * Which ranks wait for which. A collective lasts until its last rank has come, so each rank waits
 * for as long as its kernel outlasts the shortest. Waits in the first collective may only show
 * whose profiler started last.
 */
#include "gpu.h"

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

/* A few ranks of many may all be waiting for one that is not among them. */
static bool has_enough_ranks(const struct tc_gpus *gpus, const struct tc_row *row)
{
	const double size =
		tc_json(row, "group_size").size ? tc_number(row, "group_size") : gpus->world_size;

	if (size <= 0)
		return row->count >= 3;
	return row->count == size ? size >= 2 :
				    row->count >= 3 && row->count < size && 2 * row->count > size;
}

/* Whether all ranks have all of a step's collectives. If not, they may be paired up wrongly. */
static bool is_whole(struct tc_rows step, double ranks)
{
	TC_FOR_EACH (row, step)
		if (row->count != ranks)
			return false;
	return true;
}

/* A row for each matched collective: the device that came last, and the others' wait. */
static struct tc_rows match(struct tc_job *job)
{
	const struct tc_gpus *const gpus = tc_gpus(job);
	struct tc_rows matches = { 0 };

	TC_FOR_EACH (group, tc_group(tc_evidence(job, "collective"), "group")) {
		const double ranks = tc_longest(tc_weighed_by(group->members, "count"))->count;

		TC_FOR_EACH (step, tc_group(group->members, "index")) {
			if (!is_whole(step->members, ranks) ||
			    !has_enough_ranks(gpus, step->longest))
				continue;
			TC_FOR_EACH (row, step->members)
				tc_add_copy(&matches,
					    (struct tc_row){
						    tc_gpu_name(gpus, row, "thread", "example"),
						    tc_number(row, "size"),
						    .time = row->time -
							    ranks * tc_number(row, "shortest"),
						    .cells = row->cells });
		}
	}
	return matches;
}

static bool is_later(const struct tc_row *row)
{
	return tc_json(row, "order").size;
}

/* Each device's time in collectives, less what those would take if all ranks came together. */
static struct tc_rows own_waits(struct tc_job *job)
{
	struct tc_rows totals = { 0 }, waits = { 0 };
	double transfers = 0;

	TC_FOR_EACH (row, tc_pick(tc_evidence(job, "collective"), is_later))
		transfers += row->count * tc_number(row, "shortest");
	TC_FOR_EACH (row, tc_evidence(job, "later-collectives"))
		tc_add_copy(&totals, *row)->name = tc_gpu_name(tc_gpus(job), row, "of", "device");
	totals = tc_group_names(totals);
	TC_FOR_EACH (total, totals)
		tc_add_copy(&waits, *total)->time =
			fmax(total->time - transfers / (double)totals.count, 0);
	return waits;
}

/* Some rank always comes last. It is a straggler only if it also waits far less than is usual. */
static struct tc_rows choose_stragglers(struct tc_job *job, struct tc_rows later)
{
	const struct tc_rows waits = own_waits(job), devices = tc_gpus(job)->devices;
	const char *const worst = tc_longest(tc_group_names(later))->name;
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

/* How much more exposed communication the others have than this device, first collectives aside. */
static double extra_exposure(struct tc_job *job, const struct tc_row *device)
{
	const struct tc_rows first = tc_evidence(job, "first-collectives");
	double own = tc_in_gpu_state(device->members, "communication").time;

	TC_FOR_EACH (row, first)
		own -= tc_gpu_name(tc_gpus(job), row, "of", "device") == device->name ? row->time :
											0;
	return exposed_time(job) - tc_sum(first).time - (double)tc_gpus(job)->devices.count * own;
}

static void blame(const struct diagnosis *d, struct tc_job *job, struct tc_rows matches,
		  struct waits *waits)
{
	const struct tc_rows stragglers = choose_stragglers(job, tc_pick(matches, is_later));
	struct tc_rows theirs = { 0 };

	if (!stragglers.count)
		return;
	TC_FOR_EACH (row, matches)
		if (tc_named(stragglers, row->name))
			TC_APPEND(&theirs, row);
	const double waited = tc_sum(tc_pick(theirs, is_later)).time;
	const double exposed = extra_exposure(job, stragglers.at[0]);
	const double later =
		fmin(exposed >= MOSTLY_EXPOSED * waited ? waited : exposed, exposed_time(job));

	if (!is_notable(d, job, later))
		return;
	waits->stragglers = stragglers;
	waits->cost = fmin(later + tc_sum(theirs).time - waited, exposed_time(job));
	waits->cost_in_first = waits->cost - later;
	waits->times_last = tc_sum(theirs).count;
}

static struct waits measure_waits(const struct diagnosis *d, struct tc_job *job)
{
	const struct tc_gpus *const gpus = tc_gpus(job);
	const struct tc_rows matches = match(job);
	const double later = tc_sum(tc_pick(matches, is_later)).time;
	struct waits waits = { NULL, tc_sum(matches).count, later,
			       .time_in_first = tc_sum(matches).time - later };

	if (tc_sum(tc_pick(tc_evidence(job, "gpu-operator"), is_point_to_point)).time >=
	    PIPELINE * gpus->window)
		return (struct waits){
			.why_unknown =
				"the ranks send to each other as a pipeline's stages do, so they need not come together"
		};
	if (matches.count)
		blame(d, job, matches, &waits);
	else if (gpus->ranks > 0 && gpus->ranks < gpus->world_size)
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
