#include "histogram.h"

#include "ends.h"

#include <stdlib.h>

/* A bucket holds the values that share their leading eight bits. */
#define KEPT_BITS 8
#define SLOTS_PER_BUCKET 4

TC_INLINE uint16_t bucket_of(tc_wide value)
{
	const tc_uwide size = tc_magnitude(value);
	/* Values are below 2^104, so a word has room for all that matters of one. */
	const uint32_t skipped = size >> 64 ? 48 : 0;
	const uint64_t word = skipped ? (uint64_t)(size >> 48) : (uint64_t)size;
	const uint32_t dropped =
		64 - KEPT_BITS - (uint32_t)__builtin_clzll(word | 1 << (KEPT_BITS - 1));

	return (uint16_t)(((skipped + dropped) << KEPT_BITS | (uint32_t)(word >> dropped)) << 1 |
			  (value < 0));
}

/* One number, so that it is compared in a register. */
static inline uint64_t key_of(const struct tc_bucket *bucket)
{
	return bucket->group | (uint64_t)bucket->column << 32 | (uint64_t)bucket->position << 48;
}

/* The slot of the bucket with that key, or the free one where it belongs. */
TC_INLINE uint32_t *find_slot(const struct tc_histogram *histogram, uint64_t key)
{
	const uint64_t mixed = key * ODD;
	size_t i = (mixed ^ mixed >> 32) * ODD >> histogram->shift;

	while (histogram->slots[i] && key_of(&histogram->buckets[histogram->slots[i] - 1]) != key)
		i = (i + 1) & (SLOTS_PER_BUCKET * histogram->capacity - 1);
	return &histogram->slots[i];
}

__attribute__((noinline)) static void grow(struct tc_histogram *histogram)
{
	histogram->capacity = TC_MAX(2 * histogram->capacity, 256);
	if (histogram->capacity > UINT32_MAX)
		tc_out_of_memory();
	histogram->shift = (uint32_t)__builtin_clzll(SLOTS_PER_BUCKET * histogram->capacity) + 1;
	histogram->buckets =
		tc_resize(histogram->buckets, histogram->capacity, sizeof(*histogram->buckets));
	tc_free(histogram->slots);
	histogram->slots =
		tc_zeroed(SLOTS_PER_BUCKET * histogram->capacity, sizeof(*histogram->slots));
	for (uint32_t i = 0; i < histogram->count; i++)
		*find_slot(histogram, key_of(&histogram->buckets[i])) = i + 1;
}

bool tc_histogram_add(struct tc_histogram *histogram, uint32_t group, uint32_t column,
		      tc_wide value, int64_t count)
{
	const struct tc_bucket more = { value, count, group, (uint16_t)column, bucket_of(value) };

	if (TC_UNLIKELY(histogram->count == histogram->capacity))
		grow(histogram);
	uint32_t *const slot = find_slot(histogram, key_of(&more));

	if (TC_UNLIKELY(!*slot)) {
		histogram->buckets[histogram->count] = more;
		*slot = (uint32_t)++histogram->count;
		return true;
	}
	struct tc_bucket *const bucket = &histogram->buckets[*slot - 1];

	if (TC_UNLIKELY(value < bucket->least))
		bucket->least = value;
	return !__builtin_add_overflow(bucket->count, count, &bucket->count);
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
					 .column = (uint16_t)column };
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
	tc_free(histogram->buckets);
	tc_free(histogram->slots);
}
