#include "busy.h"

#include "intern.h"

#include <stdlib.h>

#define DIGIT_BITS 11
#define RADIX (1 << DIGIT_BITS)
#define TIME_DIGITS 6
#define GROUP_DIGITS 3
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

/* A digit, lowest first, of the number made of the group and the time since `origin`. */
static size_t digit_of(const struct tc_piece *interval, int64_t origin, uint32_t digit)
{
	const uint64_t time = (uint64_t)interval->start - (uint64_t)origin;

	return (digit < TIME_DIGITS ? time >> digit * DIGIT_BITS :
				      interval->group >> (digit - TIME_DIGITS) * DIGIT_BITS) %
	       RADIX;
}

static void sort_by_digit(struct tc_piece *to, const struct tc_piece *from, size_t count,
			  int64_t origin, uint32_t digit)
{
	size_t starts[RADIX + 1] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[digit_of(&from[i], origin, digit) + 1]++;
	for (size_t value = 1; value < RADIX; value++)
		starts[value] += starts[value - 1];
	for (size_t i = 0; i < count; i++)
		to[starts[digit_of(&from[i], origin, digit)]++] = from[i];
}

/* A radix sort, since qsort would take half of a run's time. It skips digits that are always 0. */
static void sort_intervals(struct tc_busy *busy)
{
	struct tc_piece *spare = tc_resize(NULL, busy->capacity, sizeof(*spare));
	struct tc_piece bits = { 0 }; /* the OR of all intervals */
	int64_t origin = INT64_MAX;

	for (size_t i = 0; i < busy->count; i++)
		origin = TC_MIN(origin, busy->intervals[i].start);
	for (size_t i = 0; i < busy->count; i++) {
		bits.start |= (int64_t)((uint64_t)busy->intervals[i].start - (uint64_t)origin);
		bits.group |= busy->intervals[i].group;
	}
	for (uint32_t digit = 0; digit < TIME_DIGITS + GROUP_DIGITS; digit++) {
		struct tc_piece *const unsorted = busy->intervals;

		if (!digit_of(&bits, 0, digit))
			continue;
		sort_by_digit(spare, unsorted, busy->count, origin, digit);
		busy->intervals = spare;
		spare = unsorted;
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
		TC_MIN(TC_MAX(busy->capacity, 2 * busy->count + LEAST_CAPACITY), busy->most);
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
