/*
 * Finds the first use of kernels and libraries. Every trace has a first launch of each kernel, even
 * one of a warm process, so only a first launch that is slow is a sign of warm-up.
 */
#include "trace.h"

/* The first pass is over once kernels have repeated for as long as it is, and this often. */
#define FEWEST_REPEATS 32
/* All of the first pass is warm-up if loading and set-up fill one part in this many. */
#define COLD_PART 5

void add_warm_up(struct trace *trace, uint32_t thread, enum warm_up kind, struct tc_interval time)
{
	const struct doing doing = { .time = time,
				     .process = trace->threads.values[thread].process,
				     .thread = thread,
				     .kind = WARMS_UP,
				     .warm_up = (uint8_t)kind };

	tc_sorter_add(&trace->doings, 0, TC_BYTES(doing));
}

/* A launch is slow too when the queue is full, but its kernel then starts much later still. */
static bool loads_kernel(const struct trace *trace, const struct launch *launch,
			 const struct activity *kernel)
{
	const int64_t length = tc_length(launch->time);

	return length >= SLOW_CALL && kernel->time.start - launch->time.end < length &&
	       trace->traits[launch->call].host_call != REPLAYS_GRAPH;
}

static void note_repeat(struct first_pass *pass, const struct launch *launch)
{
	pass->later_set_up += tc_length(launch->set_up);
	if (pass->is_over)
		return;
	if (!pass->repeats++)
		pass->end = launch->time.start;
	pass->is_over = pass->repeats >= TC_MAX(pass->kernels, FEWEST_REPEATS);
}

void note_kernel(struct trace *trace, const struct launch *launch, const struct activity *kernel)
{
	struct first_pass *const pass = &trace->processes.values[launch->process].first_pass;
	const uint32_t key[] = { kernel->device, kernel->name };
	bool *const is_used = TC_MAP_AT(&trace->used_kernels, TC_BYTES(key));

	if (*is_used) {
		note_repeat(pass, launch);
		return;
	}
	*is_used = true;
	const bool loads = loads_kernel(trace, launch, kernel);

	if (loads)
		add_warm_up(trace, launch->thread, LOADING, launch->time);
	if (tc_length(launch->set_up))
		add_warm_up(trace, launch->thread, SET_UP, launch->set_up);
	if (pass->is_over)
		return;
	pass->loading += loads ? tc_length(launch->time) : 0;
	pass->set_up += tc_length(launch->set_up);
	pass->kernels += pass->repeats + 1;
	pass->repeats = 0;
	pass->end = launch->time.end;
}

bool sets_up_once(const struct process *process)
{
	return process->first_pass.later_set_up < process->first_pass.set_up;
}

int64_t cold_until(const struct process *process)
{
	const struct first_pass *const pass = &process->first_pass;
	const int64_t cold = pass->loading + (sets_up_once(process) ? pass->set_up : 0);

	return cold && cold >= (pass->end - process->start) / COLD_PART ? pass->end : NEVER;
}
