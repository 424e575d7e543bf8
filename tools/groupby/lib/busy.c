#include "busy.h"

#include <stdlib.h>

#define DIGIT_BITS 11
#define RADIX (1 << DIGIT_BITS)
#define TIME_DIGITS 6
#define GROUP_DIGITS 3
#define LEAST_CAPACITY 16384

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
	free(spare);
}

/* An instant adds no busy time, so it matters only as its group's first or last interval. */
static bool is_inner_instant(const struct tc_piece *interval)
{
	return interval->start == interval->end && interval[-1].group == interval->group;
}

void tc_busy_unite(struct tc_busy *busy)
{
	size_t last = 0;

	if (!busy->count)
		return;
	sort_intervals(busy);
	for (size_t i = 1; i < busy->count; i++) {
		struct tc_piece *const kept = &busy->intervals[last];

		if (absorb(kept, &busy->intervals[i]))
			continue;
		last += !(last && kept->group == busy->intervals[i].group &&
			  is_inner_instant(kept));
		busy->intervals[last] = busy->intervals[i];
	}
	busy->count = last + 1;
}

void tc_busy_add(struct tc_busy *busy, struct tc_piece interval)
{
	if (busy->count && absorb(&busy->intervals[busy->count - 1], &interval))
		return;
	if (busy->count == busy->capacity) {
		tc_busy_unite(busy);
		TC_GROW(busy->intervals, busy->capacity, 2 * busy->count + LEAST_CAPACITY);
	}
	busy->intervals[busy->count++] = interval;
}
