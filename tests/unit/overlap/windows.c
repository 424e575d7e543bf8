/* Holds find_cover and next_edge against a reference that looks at every window and moment. */
#include "windows.h"
#include "unit.h"

#define GROUPS 3
#define MAX_WINDOWS 40

struct group {
	struct tc_interval windows[MAX_WINDOWS]; /* by start, longer first */
	size_t count;
};

static struct tc_interval random_interval(uint64_t *seed, size_t range)
{
	const int64_t start = (int64_t)random_below(seed, range) - 10;
	const size_t longest = random_below(seed, 3) ? 6 : range;

	return (struct tc_interval){ start, start + (int64_t)random_below(seed, longest) };
}

static void insert(struct group *group, struct tc_interval window)
{
	struct tc_interval *place = group->windows + group->count++;

	for (; place > group->windows &&
	       (place[-1].start > window.start ||
		(place[-1].start == window.start && place[-1].end < window.end));
	     place--)
		*place = place[-1];
	*place = window;
}

static int64_t covered_moments(const struct group *group, struct tc_interval interval)
{
	int64_t count = 0;

	for (int64_t moment = interval.start; moment < interval.end; moment++) {
		bool covered = false;

		for (size_t i = 0; i < group->count; i++)
			covered |=
				group->windows[i].start <= moment && moment < group->windows[i].end;
		count += covered;
	}
	return count;
}

/* -1 if there is none. */
static int64_t best_window(const struct group *group, struct tc_interval interval)
{
	int64_t best = -1, best_length = 0, best_start = 0;

	interval.end += interval.start == interval.end;
	for (size_t i = 0; i < group->count; i++) {
		const int64_t start = TC_MAX(group->windows[i].start, interval.start);
		const int64_t length = TC_MIN(group->windows[i].end, interval.end) - start;

		if (length > best_length ||
		    (best >= 0 && length == best_length && start == best_start)) {
			best = (int64_t)i;
			best_length = length;
			best_start = start;
		}
	}
	return best;
}

static int64_t first_edge_after(const struct group *group, int64_t time)
{
	int64_t first = INT64_MAX;

	for (size_t i = 0; i < group->count; i++) {
		const struct tc_interval window = group->windows[i];

		if (window.end > time)
			first = TC_MIN(first, window.start > time ? window.start : window.end);
	}
	return first;
}

static void try_one_set(uint64_t seed)
{
	const uint64_t first_seed = seed;
	const size_t range = 5 + random_below(&seed, 100);
	struct group groups[GROUPS] = { 0 };
	struct windows windows = { 0 };

	for (uint32_t i = 0, count = GROUPS + (uint32_t)random_below(&seed, MAX_WINDOWS - GROUPS);
	     i < count; i++) {
		const uint32_t group = i < GROUPS ? i : (uint32_t)random_below(&seed, GROUPS - 1);
		const struct tc_interval window = random_interval(&seed, range);

		insert(&groups[group], window);
		add_window(&windows, (struct window){ .interval = window, .group = group });
	}
	index_windows(&windows, GROUPS);
	for (uint32_t i = 0; i < 90; i++) {
		const struct tc_interval interval = random_interval(&seed, range);
		const struct cover cover = find_cover(&windows, i % GROUPS, interval);

		if (next_edge(&windows, i % GROUPS, interval.start) !=
			    first_edge_after(&groups[i % GROUPS], interval.start) ||
		    cover.time != covered_moments(&groups[i % GROUPS], interval) ||
		    (cover.most ? (int64_t)cover.index : -1) !=
			    best_window(&groups[i % GROUPS], interval))
			ck_abort_msg("seed %d, interval %u", (int)first_seed, i);
	}
	free_windows(&windows);
}

START_TEST(covers_match_the_reference)
{
	for (uint64_t seed = 1; seed <= 5000; seed++)
		try_one_set(seed);
}
END_TEST

UNIT_MAIN(covers_match_the_reference)
