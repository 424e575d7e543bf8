#include "histogram.h"

#include <stdlib.h>

/* A bucket holds the values that share their leading eight bits. */
#define KEPT_BITS 8

static uint32_t bucket_of(tc_wide value)
{
	const tc_uwide size = tc_magnitude(value);
	const uint64_t high = (uint64_t)(size >> 64);
	const int32_t bits =
		high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)size | 1);
	const int32_t dropped = TC_MAX(bits - KEPT_BITS, 0);

	return ((uint32_t)dropped << KEPT_BITS | (uint32_t)(size >> dropped)) << 1 | (value < 0);
}

struct tc_histogram_slot {
	uint64_t key; /* 0 in a free slot */
	size_t position;
};

/* The key's slot, or the free one where it belongs. */
static struct tc_histogram_slot *find_slot(const struct tc_histogram *histogram, uint64_t key)
{
	const uint64_t hash = key * 0x9e3779b97f4a7c15;

	for (size_t i = hash >> (__builtin_clzll(histogram->slot_count) + 1);; i++) {
		struct tc_histogram_slot *const slot =
			&histogram->slots[i & (histogram->slot_count - 1)];

		if (slot->key == key || !slot->key)
			return slot;
	}
}

static uint64_t key_of(const struct tc_bucket *bucket)
{
	return (uint64_t)bucket->group << 32 | (bucket->column + 1) << 24 |
	       bucket_of(bucket->least);
}

static void grow_slots(struct tc_histogram *histogram)
{
	free(histogram->slots);
	histogram->slot_count = TC_MAX(2 * histogram->slot_count, 1024);
	histogram->slots = tc_zeroed(histogram->slot_count, sizeof(*histogram->slots));
	for (size_t i = 0; i < histogram->count; i++) {
		const uint64_t key = key_of(&histogram->buckets[i]);

		*find_slot(histogram, key) = (struct tc_histogram_slot){ key, i };
	}
}

bool tc_histogram_add(struct tc_histogram *histogram, struct tc_bucket more)
{
	if (2 * histogram->count >= histogram->slot_count)
		grow_slots(histogram);
	const uint64_t key = key_of(&more);
	struct tc_histogram_slot *const slot = find_slot(histogram, key);

	if (!slot->key) {
		*slot = (struct tc_histogram_slot){ key, histogram->count };
		TC_GROW(histogram->buckets, histogram->capacity, histogram->count + 1);
		histogram->buckets[histogram->count++] = more;
		return true;
	}
	struct tc_bucket *const bucket = &histogram->buckets[slot->position];

	bucket->least = TC_MIN(bucket->least, more.least);
	return !__builtin_add_overflow(bucket->count, more.count, &bucket->count);
}

static int compare_buckets(const void *left, const void *right)
{
	const struct tc_bucket *const a = left, *const b = right;

	return a->group != b->group   ? TC_ORDER(a->group, b->group) :
	       a->column != b->column ? TC_ORDER(a->column, b->column) :
					TC_ORDER(a->least, b->least);
}

void tc_histogram_sort(struct tc_histogram *histogram)
{
	if (histogram->count)
		qsort(histogram->buckets, histogram->count, sizeof(struct tc_bucket),
		      compare_buckets);
}

tc_wide tc_histogram_value(const struct tc_histogram *histogram, uint32_t group, uint32_t column,
			   int64_t rank)
{
	const struct tc_bucket *const buckets = histogram->buckets;
	const struct tc_bucket first = { .least = -TC_VALUE_LIMIT,
					 .group = group,
					 .column = column };
	size_t at = 0;

	for (size_t end = histogram->count; at < end;) {
		const size_t middle = at + (end - at) / 2;

		if (compare_buckets(&buckets[middle], &first) < 0)
			at = middle + 1;
		else
			end = middle;
	}
	for (; at < histogram->count; rank -= buckets[at++].count)
		if (rank <= buckets[at].count)
			return buckets[at].least;
	return 0;
}

void tc_histogram_free(struct tc_histogram *histogram)
{
	free(histogram->slots);
	free(histogram->buckets);
}
