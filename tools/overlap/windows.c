#include "windows.h"

#include <stdlib.h>

void add_window(struct windows *windows, struct window window)
{
	TC_GROW(windows->all, windows->capacity, windows->count + 1);
	window.arrival = windows->count;
	windows->all[windows->count++] = window;
}

static int compare_times(const void *left, const void *right)
{
	return TC_ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

static int compare_windows(const void *left, const void *right)
{
	const struct window *const a = left, *const b = right;

	if (a->group != b->group)
		return TC_ORDER(a->group, b->group);
	if (a->interval.start != b->interval.start)
		return TC_ORDER(a->interval.start, b->interval.start);
	if (a->interval.end != b->interval.end)
		return TC_ORDER(b->interval.end, a->interval.end);
	return TC_ORDER(a->arrival, b->arrival);
}

/* How much a group covers before `time`, given its last window to start by then. */
static uint64_t covered_before(const struct window *last, int64_t time)
{
	return last->covered + (uint64_t)TC_MIN(time, last->reach) - (uint64_t)last->interval.start;
}

void index_windows(struct windows *windows, uint32_t group_count)
{
	int64_t *const ends = maxtree_init(&windows->ends, windows->count);
	int64_t *const lengths = maxtree_init(&windows->lengths, windows->count);

	windows->starts = tc_resize(NULL, windows->count, sizeof(*windows->starts));
	windows->sorted_ends = tc_resize(NULL, windows->count, sizeof(*windows->sorted_ends));
	windows->group_starts = tc_zeroed(group_count + (size_t)1, sizeof(*windows->group_starts));
	if (windows->count)
		qsort(windows->all, windows->count, sizeof(*windows->all), compare_windows);
	for (size_t i = 0; i < windows->count; i++) {
		struct window *const window = &windows->all[i];

		windows->starts[i] = window->interval.start;
		window->reach = ends[i] = windows->sorted_ends[i] = window->interval.end;
		lengths[i] = window->interval.end - window->interval.start;
		if (i && window[-1].group == window->group) {
			window->reach = TC_MAX(window->reach, window[-1].reach);
			window->covered = covered_before(&window[-1], window->interval.start);
		}
		windows->group_starts[window->group + 1] = i + 1;
	}
	for (const size_t *first = windows->group_starts;
	     first < windows->group_starts + group_count; first++)
		qsort(windows->sorted_ends + *first, first[1] - *first, sizeof(int64_t),
		      compare_times);
	maxtree_build(&windows->ends);
	maxtree_build(&windows->lengths);
}

/* The position of the first of these sorted times that is after `time`, or else `until`. */
static size_t first_after(const int64_t *times, size_t from, size_t until, int64_t time)
{
	size_t count = until - from;

	if (!count || times[from] > time)
		return from;
	for (; count > 1; count -= count / 2)
		from += times[from + count / 2] <= time ? count / 2 : 0;
	return from + 1;
}

static void keep_longer(struct tc_interval *best, struct tc_interval part)
{
	if (part.end - part.start > best->end - best->start)
		*best = part;
}

/*
 * Tries the windows that start within an interval ending at `end`. The first of them to reach that
 * end covers more than any later one, and those before it lie wholly inside.
 */
static void try_inner_windows(const struct windows *windows, size_t from, size_t until, int64_t end,
			      struct tc_interval *best)
{
	const size_t reaching = maxtree_max(&windows->ends, from, until) >= end ?
					maxtree_next(&windows->ends, from, end) :
					until;

	if (from < reaching) {
		const int64_t longest = maxtree_max(&windows->lengths, from, reaching);

		keep_longer(best,
			    windows->all[maxtree_next(&windows->lengths, from, longest)].interval);
	}
	if (reaching < until)
		keep_longer(best, (struct tc_interval){ windows->starts[reaching], end });
}

struct cover find_cover(const struct windows *windows, uint32_t group, struct tc_interval interval)
{
	const size_t first = windows->group_starts[group], last = windows->group_starts[group + 1];
	const bool is_instant = interval.start == interval.end;

	if (is_instant && __builtin_add_overflow(interval.end, 1, &interval.end))
		return (struct cover){ 0 };
	const size_t inner = first_after(windows->starts, first, last, interval.start);
	const size_t later = first_after(windows->starts, inner, last, interval.end - 1);
	struct tc_interval best = { interval.start, interval.start };

	if (later == first)
		return (struct cover){ 0 };
	uint64_t time = covered_before(&windows->all[later - 1], interval.end);

	if (inner > first) {
		const struct window *const outer = &windows->all[inner - 1];

		time -= covered_before(outer, interval.start);
		best.end = TC_MAX(interval.start, TC_MIN(outer->reach, interval.end));
	}
	if (!time)
		return (struct cover){ 0 };
	if (inner < later && best.end < interval.end)
		try_inner_windows(windows, inner, later, interval.end, &best);
	const size_t most = maxtree_previous(
		&windows->ends, first_after(windows->starts, inner, later, best.start) - 1,
		best.end);

	return (struct cover){ is_instant ? 0 : (int64_t)time, &windows->all[most], most - first };
}

int64_t next_edge(const struct windows *windows, uint32_t group, int64_t time)
{
	const size_t first = windows->group_starts[group], last = windows->group_starts[group + 1];
	const size_t start = first_after(windows->starts, first, last, time);
	const size_t end = first_after(windows->sorted_ends, first, last, time);

	if (end == last)
		return INT64_MAX;
	return start == last ? windows->sorted_ends[end] :
			       TC_MIN(windows->starts[start], windows->sorted_ends[end]);
}

void free_windows(struct windows *windows)
{
	tc_free(windows->all);
	tc_free(windows->group_starts);
	tc_free(windows->starts);
	tc_free(windows->sorted_ends);
	maxtree_free(&windows->ends);
	maxtree_free(&windows->lengths);
}
