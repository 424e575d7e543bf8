#include "gpu_results.h"

#include <math.h>
#include <stdlib.h>

static const char *const state_names[] = { "compute",	  "communication", "memory",
					   "data-loader", "warm-up",	   "host",
					   "sync",	  "queued",	   "unknown" };

const char *tc_gpu_state(const struct tc_row *row)
{
	const char *const cause = tc_text(row, "cause");

	return tc_is(cause, "launch") ? tc_phrase("host") : cause ? cause : tc_text(row, "name");
}

struct tc_row tc_in_gpu_state(struct tc_rows rows, const char *state)
{
	struct tc_rows picked = { 0 };

	TC_FOR_EACH (row, rows)
		if (tc_is(tc_gpu_state(row), state))
			TC_APPEND(&picked, row);
	struct tc_row sum = tc_sum(picked);

	sum.name = tc_keep(tc_str_of(state));
	return sum;
}

struct tc_rows tc_gpu_states(struct tc_rows rows)
{
	struct tc_index index = { 0 };
	struct tc_rows states = { 0 };

	TC_FOR_EACH (row, rows)
		tc_file(&index, tc_gpu_state(row), NULL, row);
	for (size_t i = 0; i < TC_COUNT(state_names); i++) {
		const char *const name = tc_keep(tc_str_of(state_names[i]));

		tc_add_copy(&states, *tc_find(&index, name, NULL))->name = name;
	}
	return states;
}

bool tc_waits_for_host(const struct tc_row *row)
{
	const char *const state = tc_gpu_state(row);

	return tc_is(state, "data-loader") || tc_is(state, "host") || tc_is(state, "sync") ||
	       tc_is(state, "warm-up");
}

static const char *name_without_rank(const struct tc_row *device, bool is_only_process)
{
	const struct tc_process *const p = device->process;
	const char *const name = tc_phrase("GPU %s", tc_as_name(tc_text(device, "device")));

	if (is_only_process)
		return name;
	return tc_phrase("%s of process %s%s%s", name, tc_as_name(p->pid),
			 p->host   ? " on " :
			 p->source ? " in " :
				     "",
			 p->host || p->source ? tc_as_name(p->host ? p->host : p->source) : "");
}

static const char *rank_of(const struct tc_row *row)
{
	return row->process ? row->process->rank : NULL;
}

static bool run_side_by_side(const struct tc_process *a, const struct tc_process *b)
{
	return a && b && (a->pid != b->pid || a->host != b->host) && a->start < b->end &&
	       b->start < a->end;
}

/*
 * A rank that was recorded several times is still one device. But replicas each count their ranks
 * from 0, so the name says as much more as it takes to tell the rank's devices apart.
 */
static const char *name_in_rank(const struct tc_row *device, const struct tc_row *rank)
{
	const struct tc_process *const p = device->process;
	const char *const id = tc_text(device, "device");
	const char *const name = tc_phrase("rank %s", tc_as_name(rank->name));
	bool has_others = false;

	TC_FOR_EACH (other, rank->members) {
		if (tc_text(other, "device") != id)
			has_others = true;
		else if (run_side_by_side(p, other->process))
			return tc_phrase("%s, GPU %s of process %s%s%s", name, tc_as_name(id),
					 tc_as_name(p->pid), p->host ? " on " : "",
					 p->host ? tc_as_name(p->host) : "");
	}
	return has_others ? tc_phrase("%s, GPU %s", name, tc_as_name(id)) : name;
}

static void name_devices(struct tc_gpus *gpus, struct tc_rows devices)
{
	const bool is_only_process = tc_group_processes(devices).count == 1;

	TC_FOR_EACH (rank, tc_group_by(devices, rank_of)) {
		gpus->ranks += rank->name != NULL;
		TC_FOR_EACH (device, rank->members) {
			if (!device->process)
				continue;
			const char *const name = rank->name ?
							 name_in_rank(device, rank) :
							 name_without_rank(device, is_only_process);

			tc_file(&gpus->names, tc_text(device, "of"), tc_text(device, "device"),
				tc_copy((struct tc_row){ .name = name }));
			gpus->world_size = fmax(gpus->world_size, tc_number(device, "world_size"));
		}
	}
}

const char *tc_gpu_name(const struct tc_gpus *gpus, const struct tc_row *row, const char *process,
			const char *device)
{
	const struct tc_row *const found =
		tc_find(&gpus->names, tc_text(row, process), tc_text(row, device));

	return found->longest ? found->longest->name : NULL;
}

static int by_name(const void *a, const void *b)
{
	return strverscmp((*(const struct tc_row *const *)a)->name,
			  (*(const struct tc_row *const *)b)->name);
}

struct tc_rows tc_in_natural_order(struct tc_rows devices)
{
	devices = tc_first(devices, devices.count);
	TC_SORT(devices, by_name);
	return devices;
}

const struct tc_gpus *tc_gpus(struct tc_job *job)
{
	struct tc_index devices = { 0 };

	if (job->gpus)
		return job->gpus;
	struct tc_gpus *const gpus = tc_lasting(1, sizeof(*gpus));

	name_devices(gpus, tc_evidence(job, "gpu-device"));
	TC_FOR_EACH (state, tc_evidence(job, "gpu-state")) {
		const char *const name = tc_gpu_name(gpus, state, "of", "device");

		if (name && state->time > 0)
			tc_file(&devices, name, NULL, state);
	}
	gpus->devices = tc_in_natural_order(devices.sums);
	gpus->states = tc_gpu_states(tc_evidence(job, "gpu-cause"));
	gpus->window = tc_sum(gpus->devices).time;
	gpus->steps = tc_sum(tc_evidence(job, "gpu-step")).count;
	return job->gpus = gpus;
}

/* The rank that the others wait for is the one that spends the least time in collectives. */
const struct tc_row *tc_last_device(struct tc_job *job)
{
	struct tc_rows devices = { 0 };

	TC_FOR_EACH (device, tc_gpus(job)->devices)
		tc_add_copy(&devices, *device)->time -=
			tc_in_gpu_state(device->members, "communication").time;
	return tc_longest(devices);
}

static bool drives_gpu(const struct tc_row *row)
{
	return row->process->drives_gpu;
}

bool tc_is_gpu_job(struct tc_job *job)
{
	const struct tc_rows processes = job->processes;

	return tc_gpus(job)->devices.count && !tc_gpu_states_are_cut(job) &&
	       2 * tc_sum(tc_pick(processes, drives_gpu)).time >= tc_sum(processes).time;
}

bool tc_gpu_states_are_cut(struct tc_job *job)
{
	return tc_text(job->facts, "where") &&
	       tc_gpus(job)->window < 0.99 * tc_total(tc_evidence(job, "gpu-device"), "wall");
}

double tc_doubtful_gaps(struct tc_job *job)
{
	const struct tc_row queued = tc_in_gpu_state(tc_evidence(job, "gpu-cause"), "queued");

	return queued.time - tc_sum(tc_having(queued.members, "because", NULL)).time;
}

struct tc_rows tc_gpu_families(struct tc_rows rows, const char *field)
{
	struct tc_rows named = { 0 };

	TC_FOR_EACH (family, tc_group(rows, field))
		tc_add_copy(&named, *family)->name = tc_real_name(family, field);
	return named;
}
