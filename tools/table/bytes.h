/* Tests on eight bytes of text at once. Each is 0 if no byte is of its kind. */
#ifndef BYTES_H
#define BYTES_H

#include "simd.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)

/* The first bytes of padded text that has `size` left, and harmless letters after its end. */
static inline uint64_t load_word(const char *at, size_t size)
{
	const uint64_t beyond = size < 8 ? UINT64_MAX << 8 * size : 0;

	return (tc_load64(at) & ~beyond) | (EACH_BYTE * 'a' & beyond);
}

static inline uint64_t any_below(uint64_t word, uint8_t limit)
{
	return (word - EACH_BYTE * limit) & ~word & EACH_BYTE * 0x80;
}

static inline uint64_t any_equal(uint64_t word, uint8_t byte)
{
	return any_below(word ^ EACH_BYTE * byte, 1);
}

static inline uint64_t any_beyond_ascii(uint64_t word)
{
	return word & EACH_BYTE * 0x80;
}

#endif
