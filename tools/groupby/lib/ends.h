/* A rough hash, for a small table of the texts that have come lately. */
#ifndef TC_ENDS_H
#define TC_ENDS_H

#include "simd.h"

#define ODD UINT64_C(0x9e3779b97f4a7c15) /* multiplies a hash, to stir its highest bits */

/* Of padded text that is not empty: its size, and its first and last eight bytes. */
static inline uint64_t hash_of_ends(struct tc_str text)
{
	const size_t taken = TC_MIN(text.size, sizeof(uint64_t));
	const uint64_t mask = UINT64_MAX >> (64 - 8 * taken);

	return (tc_load64(text.at) & mask) * 33 + (tc_load64(text.at + text.size - taken) & mask) +
	       text.size;
}

#endif
