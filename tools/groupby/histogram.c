#include "histogram.h"

#include <stdlib.h>

/* A bucket holds the values that share their leading eight bits. */
#define KEPT_BITS 8

static uint32_t bucket_of(tc_wide value)
{
	const tc_uwide size = magnitude(value);
	const uint64_t high = (uint64_t)(size >> 64);
	const int32_t bits =
		high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)size | 1);
	const int32_t dropped = TC_MAX(bits - KEPT_BITS, 0);

	return ((uint32_t)dropped << KEPT_BITS | (uint32_t)(size >> dropped)) << 1 | (value < 0);
}

bool histogram_add(struct histogram *histogram, struct bucket more)
{
	const uint32_t key[] = { more.group, more.column, bucket_of(more.least) };
	const uint32_t known = histogram->index.count;
	const uint32_t number = tc_intern(&histogram->index, TC_BYTES(key));

	TC_GROW(histogram->buckets, histogram->capacity, histogram->index.count);
	struct bucket *const bucket = &histogram->buckets[number];

	if (number == known) {
		*bucket = more;
		return true;
	}
	bucket->least = TC_MIN(bucket->least, more.least);
	return !__builtin_add_overflow(bucket->count, more.count, &bucket->count);
}

static int compare_buckets(const void *left, const void *right)
{
	const struct bucket *const a = left, *const b = right;

	return a->group != b->group   ? TC_ORDER(a->group, b->group) :
	       a->column != b->column ? TC_ORDER(a->column, b->column) :
					TC_ORDER(a->least, b->least);
}

void histogram_sort(struct histogram *histogram)
{
	if (histogram->index.count)
		qsort(histogram->buckets, histogram->index.count, sizeof(struct bucket),
		      compare_buckets);
}

tc_wide histogram_value(const struct histogram *histogram, uint32_t group, uint32_t column,
			int64_t rank)
{
	const struct bucket *const buckets = histogram->buckets;
	const struct bucket first = { .least = -VALUE_LIMIT, .group = group, .column = column };
	size_t at = 0;

	for (size_t end = histogram->index.count; at < end;) {
		const size_t middle = at + (end - at) / 2;

		if (compare_buckets(&buckets[middle], &first) < 0)
			at = middle + 1;
		else
			end = middle;
	}
	for (; at < histogram->index.count; rank -= buckets[at++].count)
		if (rank <= buckets[at].count)
			return buckets[at].least;
	return 0;
}

void histogram_free(struct histogram *histogram)
{
	tc_intern_free(&histogram->index);
	free(histogram->buckets);
}
