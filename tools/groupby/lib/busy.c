#include "busy.h"

#include "intern.h"

#include <stdlib.h>

#define DIGIT_BITS 11
#define RADIX (1 << DIGIT_BITS)
#define GROWTH 4 /* each growth sorts all again */
#define LEAST_CAPACITY 16384
#define LEAST_SORTER_BUDGET ((size_t)4 << 20) /* with less, its many runs would take more */
#define TIMES_SIZE offsetof(struct tc_piece, group)

static int by_start(const void *left, const void *right)
{
	return TC_ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

/* A quarter each is for the intervals and for sorting them, and the rest for the sorter. */
struct tc_busy tc_busy_within(struct tc_tool *t, size_t budget)
{
	return (struct tc_busy){
		.most = TC_MAX(budget / 4 / sizeof(struct tc_piece), LEAST_CAPACITY),
		.earlier = { .tool = t,
			     .budget = TC_MAX(budget / 2, LEAST_SORTER_BUDGET),
			     .order = by_start },
		.last_group = TC_NONE,
	};
}

static bool absorb(struct tc_piece *into, const struct tc_piece *other)
{
	if (into->group != other->group || other->start > into->end || other->end < into->start)
		return false;
	into->start = TC_MIN(into->start, other->start);
	into->end = TC_MAX(into->end, other->end);
	return true;
}

/* One pass of a radix sort, which keeps the order of a group's intervals. */
static void sort_by_digit(struct tc_piece *to, const struct tc_piece *from, size_t count,
			  uint32_t shift)
{
	size_t starts[RADIX + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[(from[i].group >> shift) % RADIX + 1]++;
	for (size_t value = 1; value < RADIX; value++)
		starts[value] += starts[value - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[(from[i].group >> shift) % RADIX]++] = from[i];
}

/* Merges the halves only where they overlap, which is little: each thread's calls come in order. */
static void sort_by_start(struct tc_piece *all, size_t count, struct tc_piece *spare)
{
	size_t ordered = 1;

	while (ordered < count && all[ordered - 1].start <= all[ordered].start)
		ordered++;
	if (ordered >= count)
		return;
	struct tc_piece *const middle = all + count / 2, *to = middle;
	const struct tc_piece *right = middle, *left = spare;

	if (ordered < count / 2)
		sort_by_start(all, count / 2, spare);
	sort_by_start(middle, count - count / 2, spare);
	while (to > all && to[-1].start > right->start)
		to--;
	const struct tc_piece *const left_end =
		mempcpy(spare, to, (size_t)(middle - to) * sizeof(*to));

	while (left < left_end && right < all + count) {
		const bool takes_right = right->start < left->start;

		*to++ = *(takes_right ? right : left);
		right += takes_right;
		left += !takes_right;
	}
	memcpy(to, left, (size_t)(left_end - left) * sizeof(*to));
}

static void sort_intervals(struct tc_busy *busy)
{
	struct tc_piece *spare = tc_resize(NULL, busy->capacity, sizeof(*spare));
	uint64_t bits = 0; /* the OR of all groups */

	for (size_t i = 0; i < busy->count; i++)
		bits |= busy->intervals[i].group;
	for (uint32_t shift = 0; bits >> shift; shift += DIGIT_BITS) {
		struct tc_piece *const unsorted = busy->intervals;

		sort_by_digit(spare, unsorted, busy->count, shift);
		busy->intervals = spare;
		spare = unsorted;
	}
	for (size_t first = 0, end = 0; first < busy->count; first = end) {
		while (end < busy->count &&
		       busy->intervals[end].group == busy->intervals[first].group)
			end++;
		sort_by_start(busy->intervals + first, end - first, spare);
	}
	tc_free(spare);
}

/* An instant adds no busy time, so it matters only as its group's first or last interval. */
static bool is_inner_instant(const struct tc_piece *interval, uint32_t group_before,
			     uint32_t group_after)
{
	return interval->start == interval->end && interval->group == group_before &&
	       interval->group == group_after;
}

static void unite_held(struct tc_busy *busy)
{
	size_t last = 0;

	if (!busy->count)
		return;
	sort_intervals(busy);
	for (size_t i = 1; i < busy->count; i++) {
		struct tc_piece *const kept = &busy->intervals[last];

		if (absorb(kept, &busy->intervals[i]))
			continue;
		last += !(last && is_inner_instant(kept, kept[-1].group, busy->intervals[i].group));
		busy->intervals[last] = busy->intervals[i];
	}
	busy->count = last + 1;
}

static void move_to_sorter(struct tc_busy *busy)
{
	for (size_t i = 0; i < busy->count; i++)
		tc_sorter_add(&busy->earlier, busy->intervals[i].group,
			      (struct tc_str){ (const char *)&busy->intervals[i], TIMES_SIZE });
	busy->count = 0;
	busy->has_earlier = true;
}

static void make_room(struct tc_busy *busy)
{
	unite_held(busy);
	if (busy->capacity == busy->most && busy->count > busy->most / 2)
		move_to_sorter(busy);
	busy->capacity =
		TC_MIN(TC_MAX(busy->capacity, GROWTH * busy->count + LEAST_CAPACITY), busy->most);
	busy->intervals = tc_resize(busy->intervals, busy->capacity, sizeof(*busy->intervals));
}

void tc_busy_add(struct tc_busy *busy, uint32_t group, int64_t start, int64_t end)
{
	const struct tc_piece interval = { start, end, group };

	if (busy->count && absorb(&busy->intervals[busy->count - 1], &interval))
		return;
	if (busy->count == busy->capacity)
		make_room(busy);
	busy->intervals[busy->count++] = interval;
}

void tc_busy_unite(struct tc_busy *busy)
{
	unite_held(busy);
	if (busy->has_earlier) {
		move_to_sorter(busy);
		tc_sorter_sort(&busy->earlier);
	}
}

static bool peek(const struct tc_sorter *sorter, struct tc_piece *piece)
{
	const void *const times = tc_sorter_peek(sorter);

	if (times)
		memcpy(piece, times, TIMES_SIZE);
	piece->group = (uint32_t)sorter->key;
	return times;
}

static bool take_from_sorter(struct tc_busy *busy, struct tc_piece *piece)
{
	while (peek(&busy->earlier, piece)) {
		struct tc_piece next;
		bool has_next;

		do
			tc_sorter_pop(&busy->earlier);
		while ((has_next = peek(&busy->earlier, &next)) && absorb(piece, &next));
		if (!has_next || !is_inner_instant(piece, busy->last_group, next.group)) {
			busy->last_group = piece->group;
			return true;
		}
	}
	return false;
}

bool tc_busy_take(struct tc_busy *busy, struct tc_piece *piece)
{
	if (busy->taken == busy->count)
		return take_from_sorter(busy, piece);
	*piece = busy->intervals[busy->taken++];
	return true;
}

void tc_busy_free(struct tc_busy *busy)
{
	tc_free(busy->intervals);
	tc_sorter_clear(&busy->earlier);
}
