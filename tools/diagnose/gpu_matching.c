/*
 * A collective lasts until its last rank has come, so each rank waits for as long as its kernel
 * outlasts the shortest.
 */
#include "gpu_matching.h"

#include <math.h>
#include <stdlib.h>

struct tc_rows evidence_of_gpus(struct tc_job *job, const char *kind, struct tc_rows devices)
{
	struct tc_index wanted = { 0 };
	struct tc_rows rows = { 0 };

	TC_FOR_EACH (device, devices)
		tc_file(&wanted, device->name, NULL, device);
	TC_FOR_EACH (row, tc_evidence(job, kind)) {
		const char *const name = tc_gpu_name(tc_gpus(job), row, "of", "device");

		if (tc_find(&wanted, name, NULL)->members.count)
			tc_add_copy(&rows, *row)->name = name;
	}
	return rows;
}

/* Or 0, if the traces do not say. */
static double group_size(const struct tc_gpus *gpus, const struct tc_row *row)
{
	return tc_json(row, "group_size").size ? tc_number(row, "group_size") : gpus->world_size;
}

/* A few ranks of many may all be waiting for one that is not among them. */
static bool are_enough(double ranks, double size)
{
	if (size <= 0)
		return ranks >= 3;
	return ranks == size ? size >= 2 : ranks >= 3 && ranks < size && 2 * ranks > size;
}

static bool all_count(struct tc_rows rows, double count)
{
	TC_FOR_EACH (row, rows)
		if (row->count != count)
			return false;
	return true;
}

static bool is_later(const struct tc_row *row)
{
	return tc_json(row, "order").size;
}

/*
 * Without sequence numbers, all ranks must have all of a step's collectives. If not, they may be
 * paired up wrongly.
 */
static void match_group(const struct tc_gpus *gpus, struct tc_rows rows, struct gpu_team *team)
{
	const double ranks = tc_longest(tc_weighed_by(rows, "count"))->count;

	TC_FOR_EACH (step, tc_group(rows, "index")) {
		const bool is_whole = all_count(tc_having(step->members, "sequence", NULL), ranks);

		TC_FOR_EACH (row, step->members) {
			if (!(tc_json(row, "sequence").size ? row->count == ranks : is_whole) ||
			    !are_enough(ranks, group_size(gpus, row)))
				continue;
			tc_add_copy(is_later(row) ? &team->later : &team->first,
				    (struct tc_row){ tc_gpu_name(gpus, row, "thread", "example"),
						     tc_number(row, "size"),
						     .time = row->time -
							     ranks * tc_number(row, "shortest") });
		}
	}
}

/* Each device's time in collectives, less what those would take if all ranks came together. */
static struct tc_rows own_waits(struct tc_rows later, double transfers)
{
	const struct tc_rows totals = tc_group_names(later);
	struct tc_rows waits = { 0 };

	TC_FOR_EACH (total, totals)
		tc_add_copy(&waits, *total)->time =
			fmax(total->time - transfers / (double)totals.count, 0);
	return waits;
}

static struct gpu_team match_one_by_one(struct tc_job *job)
{
	const struct tc_rows rows = tc_evidence(job, "collective");
	struct gpu_team team = { .devices = tc_gpus(job)->devices };
	double transfers = 0;

	TC_FOR_EACH (group, tc_group(rows, "group"))
		match_group(tc_gpus(job), group->members, &team);
	TC_FOR_EACH (row, tc_pick(rows, is_later))
		transfers += row->count * tc_number(row, "shortest");
	team.own_waits =
		own_waits(evidence_of_gpus(job, "later-collectives", team.devices), transfers);
	return team;
}

/* Ranks that ran as many collectives waited at least as long as their totals outlast the least. */
static struct tc_rows match_totals(const struct tc_gpus *gpus, struct tc_rows rows)
{
	struct tc_rows matches = { 0 };

	TC_FOR_EACH (group, tc_group(rows, "group")) {
		const struct tc_rows totals = tc_ranked(tc_group_names(group->members));
		const struct tc_row *const least = totals.at[totals.count - 1];
		const double ranks = (double)totals.count;

		if (all_count(totals, least->count) &&
		    are_enough(ranks, group_size(gpus, group->members.at[0])))
			tc_add_copy(&matches,
				    (struct tc_row){ least->name, least->count,
						     .time = group->time - ranks * least->time });
	}
	return matches;
}

static struct gpu_team match_by_totals(struct tc_job *job, struct tc_rows devices)
{
	const struct tc_rows first = evidence_of_gpus(job, "first-collectives", devices);
	const struct tc_rows later = evidence_of_gpus(job, "later-collectives", devices);
	struct gpu_team team = { devices, match_totals(tc_gpus(job), first),
				 match_totals(tc_gpus(job), later), .by_totals = true };

	team.own_waits = own_waits(later, tc_sum(later).time - tc_sum(team.later).time);
	return team;
}

/* A replica takes a run of its host's GPUs, so it goes by the GPU of its rank 0. */
static const char *replica_of(const struct tc_row *device)
{
	const struct tc_row *const state = device->members.at[0];
	const struct tc_process *const p = state->process;

	if (!p || !p->rank)
		return NULL;
	return tc_phrase("%g %s", tc_number(state, "device") - strtod(p->rank, NULL),
			 p->host ? p->host : "");
}

/* Replicas, or several recordings of each rank, put different collectives in the same row. */
static bool are_mixed_up(struct tc_job *job)
{
	const struct tc_gpus *const gpus = tc_gpus(job);

	TC_FOR_EACH (row, tc_evidence(job, "collective"))
		if (row->count > (double)gpus->devices.count ||
		    (group_size(gpus, row) > 0 && row->count > group_size(gpus, row)))
			return true;
	return false;
}

struct gpu_teams match_collectives(struct tc_job *job)
{
	const struct tc_gpus *const gpus = tc_gpus(job);
	const struct tc_rows replicas = tc_group_by(gpus->devices, replica_of);
	struct gpu_teams teams = { tc_lasting(replicas.count + 1, sizeof(*teams.at)), 0 };

	if (!are_mixed_up(job))
		teams.at[teams.count++] = match_one_by_one(job);
	else if (gpus->ranks == (double)gpus->devices.count)
		teams.at[teams.count++] = match_by_totals(job, gpus->devices);
	else
		TC_FOR_EACH (replica, replicas)
			teams.at[teams.count++] = match_by_totals(job, replica->members);
	return teams;
}
