/* Sums, extremes and squares in integers, so that merging in any order gives the same digits. */
#ifndef TC_MOMENTS_H
#define TC_MOMENTS_H

#include "tc.h"

/* Values are held in units of 10^-TC_DECIMALS, and are below TC_VALUE_LIMIT (2 * 10^19) in size. */
#define TC_DECIMALS 12
#define TC_ONE INT64_C(1000000000000)
#define TC_NANOSECOND (TC_ONE / 1000)
#define TC_VALUE_LIMIT ((tc_wide)1 << 104)
/* These limits leave room to add a full tally without overflow. */
#define TC_SUM_LIMIT (TC_VALUE_LIMIT << 22)
#define TC_WEIGHT_LIMIT (INT64_MAX - UINT16_MAX)

struct tc_uint256 {
	tc_uwide low, high;
};

/* Starts as { 0 }. */
struct tc_moments {
	tc_wide sum, min, max;
	struct tc_uint256 squares;
	int64_t weight;	 /* the number of values, an aggregate counting for all its calls */
	bool any;	 /* some record had the field */
	bool aggregated; /* an aggregate was added, so only the sum and mean are known */
};

static inline tc_uwide tc_magnitude(tc_wide number)
{
	return number < 0 ? -(tc_uwide)number : (tc_uwide)number;
}

static inline void add_256(struct tc_uint256 *to, struct tc_uint256 more)
{
	to->low += more.low;
	to->high += more.high + (to->low < more.low);
}

static inline struct tc_uint256 multiply_128(tc_uwide a, tc_uwide b)
{
	const tc_uwide a_low = (uint64_t)a, a_high = a >> 64, b_low = (uint64_t)b, b_high = b >> 64;
	const tc_uwide left = a_high * b_low, right = a_low * b_high;
	struct tc_uint256 product = { a_low * b_low, a_high * b_high };

	add_256(&product, (struct tc_uint256){ left << 64, left >> 64 });
	add_256(&product, (struct tc_uint256){ right << 64, right >> 64 });
	return product;
}

/* False if a sum overflows. */
static inline bool tc_moments_merge(struct tc_moments *to, const struct tc_moments *more)
{
	to->min = to->any && to->min < more->min ? to->min : more->min;
	to->max = to->any && to->max > more->max ? to->max : more->max;
	add_256(&to->squares, more->squares);
	to->any = true;
	to->aggregated |= more->aggregated;
	return !__builtin_add_overflow(to->sum, more->sum, &to->sum) &&
	       !__builtin_add_overflow(to->weight, more->weight, &to->weight);
}

static inline struct tc_moments tc_moments_of(tc_wide value)
{
	const tc_uwide size = tc_magnitude(value);

	return (struct tc_moments){ value, value, value, multiply_128(size, size), 1, true, false };
}

/* Moments of whole numbers below 2^48, in native arithmetic and half the space. Starts as { 0 }. */
struct tc_tally {
	tc_uwide squares;
	uint64_t count, sum, max, inverted_min;
};

#define TC_TALLY_VALUE_LIMIT (UINT64_C(1) << 48)
#define TC_FULL_TALLY UINT16_MAX /* values */

/* True once it is full, and must be emptied. */
static inline bool tally_add(struct tc_tally *tally, uint64_t value)
{
	tally->sum += value;
	tally->squares += (tc_uwide)value * value;
	tally->max = TC_MAX(tally->max, value);
	tally->inverted_min = TC_MAX(tally->inverted_min, ~value);
	return ++tally->count == TC_FULL_TALLY;
}

/* For a tally that has values, each of them so many times `grain`. */
struct tc_moments tc_tally_moments(const struct tc_tally *tally, int64_t grain);
/* dividend / divisor to the nearest multiple of `step`. */
tc_wide tc_divide_rounded(tc_wide dividend, int64_t divisor, int64_t step);
/* The sample deviation, in the units of the values; needs a weight of 2 or more. */
double tc_moments_deviation(const struct tc_moments *moments);

#endif
