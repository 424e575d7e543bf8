#include "trace.h"

#include <stdlib.h>

/*
 * The texts get one share. So does each of the five sorters, which fills half of the budget that it
 * is given. The other two shares are for sorting and merging.
 */
#define BUDGET_SHARES 8

/* Returns from a comparison of `a` and `b`, if this member tells them apart. */
#define BY(member)                                                                                 \
	do {                                                                                       \
		if (a->member != b->member)                                                        \
			return a->member < b->member ? -1 : 1;                                     \
	} while (0)

static int outer_first(const void *left, const void *right)
{
	const struct span *const a = left, *const b = right;

	BY(time.start);
	if (a->time.end != b->time.end)
		return a->time.end > b->time.end ? -1 : 1;
	BY(role);
	BY(external_id);
	BY(arrival);
	return 0;
}

static int launch_order(const void *left, const void *right)
{
	const struct launch *const a = left, *const b = right;

	BY(process);
	BY(correlation);
	BY(time.start);
	BY(time.end);
	BY(thread);
	BY(call);
	BY(launches_kernel);
	return 0;
}

static int activity_order(const void *left, const void *right)
{
	const struct activity *const a = left, *const b = right;

	BY(process);
	BY(correlation);
	BY(time.start);
	BY(text.offset);
	return 0;
}

static int turn_order(const void *left, const void *right)
{
	const struct turn *const a = left, *const b = right;

	BY(process);
	BY(device);
	BY(time.start);
	BY(launch.end);
	BY(launch.start);
	BY(time.end);
	BY(work);
	BY(because);
	BY(thread);
	BY(call);
	BY(follows_loss);
	return 0;
}

static int doing_order(const void *left, const void *right)
{
	const struct doing *const a = left, *const b = right;

	BY(process);
	BY(time.start);
	BY(thread);
	BY(kind);
	BY(stall);
	BY(warm_up);
	return 0;
}

static int step_order(const void *left, const void *right)
{
	const struct step *const a = left, *const b = right;

	BY(time.start);
	BY(time.end);
	BY(number);
	return 0;
}

void trace_init(struct trace *trace, struct tc_tool *tool, size_t budget)
{
	const size_t share = budget / BUDGET_SHARES;

	*trace = (struct trace){ .tool = tool, .texts = { .tool = tool, .budget = share } };
	trace->spans =
		(struct tc_sorter){ .tool = tool, .budget = 2 * share, .order = outer_first };
	trace->launches =
		(struct tc_sorter){ .tool = tool, .budget = 2 * share, .order = launch_order };
	trace->activities =
		(struct tc_sorter){ .tool = tool, .budget = 2 * share, .order = activity_order };
	trace->turns = (struct tc_sorter){ .tool = tool, .budget = 2 * share, .order = turn_order };
	trace->doings =
		(struct tc_sorter){ .tool = tool, .budget = 2 * share, .order = doing_order };
}

void trace_clear(struct trace *trace)
{
	TC_MAP_FOR (process, &trace->processes)
		tc_free(process->steps);
	TC_MAP_FREE(&trace->processes);
	TC_MAP_FREE(&trace->threads);
	TC_MAP_FREE(&trace->devices);
	TC_MAP_FREE(&trace->used_kernels);
	tc_free(trace->traits);
	trace->traits = NULL;
	trace->traits_capacity = 0;
	tc_intern_free(&trace->names);
	tc_intern_free(&trace->messages);
	tc_intern_free(&trace->flops);
	tc_sorter_clear(&trace->spans);
	tc_sorter_clear(&trace->launches);
	tc_sorter_clear(&trace->activities);
	tc_sorter_clear(&trace->turns);
	tc_sorter_clear(&trace->doings);
	texts_clear(&trace->texts);
}

void order_steps(struct trace *trace)
{
	for (uint32_t p = 0; p < trace->processes.keys.count; p++) {
		struct step *const steps = trace->processes.values[p].steps;
		const size_t count = trace->processes.values[p].step_count;

		if (count)
			qsort(steps, count, sizeof(*steps), step_order);
		for (size_t i = 1; i < count; i++) {
			/* A step that two threads mark lasts until both are done. */
			if (steps[i].number == steps[i - 1].number)
				steps[i].time.end =
					TC_MAX(steps[i].time.end, steps[i - 1].time.end);
			steps[i - 1].time.end = TC_MIN(steps[i - 1].time.end, steps[i].time.start);
		}
	}
}

const struct step *step_at(const struct process *process, int64_t time)
{
	for (size_t low = 0, high = process->step_count; low < high;) {
		const size_t middle = low + (high - low) / 2;

		if (time >= process->steps[middle].time.end)
			low = middle + 1;
		else if (time < process->steps[middle].time.start)
			high = middle;
		else
			return &process->steps[middle];
	}
	return NULL;
}

uint32_t quoted_name(struct trace *trace, struct tc_str text)
{
	struct tc_buf json = { 0 };

	tc_put_char(&json, '"');
	tc_put(&json, text);
	tc_put_char(&json, '"');
	const uint32_t name = tc_intern(&trace->names, tc_content(&json));

	tc_buf_free(&json);
	return name;
}

void put_name(struct tc_buf *out, struct tc_str key, const struct trace *trace, uint32_t name)
{
	if (name == TC_NONE)
		return;
	tc_put(out, key);
	tc_put(out, tc_interned(&trace->names, name));
}

void put_word(struct tc_buf *out, struct tc_str key, const char *word)
{
	tc_put(out, key);
	tc_put_char(out, '"');
	tc_put(out, tc_str_of(word));
	tc_put_char(out, '"');
}
