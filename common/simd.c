/* The vector code that needs a check of the CPU first. See simd.h. */
#include "simd.h"

/* Adds one wide block's masks; true once the line has ended. */
static inline bool survey_block(struct tc_survey *survey, uint64_t marks, uint64_t newlines)
{
	marks &= newlines ^ (newlines - 1);
	survey->sum += (marks >> 32) + (uint32_t)marks;
	survey->size += newlines ? (size_t)__builtin_ctzll(newlines) : TC_WIDE_BLOCK;
	survey->hash = ((survey->hash >> 32 | survey->hash << 32) + marks + survey->size) *
		       0x9e3779b97f4a7c15;
	return newlines;
}

/* A bit for each of the eight bytes that equals `byte`. */
static uint64_t equal_bits(uint64_t word, uint8_t byte)
{
	const uint64_t low_bits = 0x7f7f7f7f7f7f7f7f,
		       differ = word ^ UINT64_C(0x0101010101010101) * byte;
	const uint64_t zero = ~(((differ & low_bits) + low_bits) | differ | low_bits);

	return (zero >> 7) * 0x0102040810204080 >> 56;
}

struct tc_survey tc_survey_line_portable(const char *at, size_t limit)
{
	struct tc_survey survey = { 0 };

	for (bool ended = false; !ended && survey.size < limit; at += TC_WIDE_BLOCK) {
		uint64_t marks = 0, newlines = 0;

		for (size_t i = 0; i < TC_WIDE_BLOCK; i += 8) {
			const uint64_t word = tc_load64(at + i);

			marks |= (equal_bits(word, '"') | equal_bits(word, '\\')) << i;
			newlines |= equal_bits(word, '\n') << i;
		}
		ended = survey_block(&survey, marks, newlines);
	}
	return survey;
}

bool tc_within_ranges_portable(const char *at, const uint8_t *ranges, size_t wide_blocks)
{
	uint8_t outside = 0;

	for (; wide_blocks--; at += TC_WIDE_BLOCK, ranges += 2 * TC_WIDE_BLOCK)
		for (size_t i = 0; i < TC_WIDE_BLOCK; i++)
			outside |=
				(uint8_t)((uint8_t)at[i] - ranges[i]) > ranges[TC_WIDE_BLOCK + i];
	return !outside;
}

#if defined(__x86_64__) && !defined(TC_PORTABLE)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define BEST(name) (__builtin_cpu_supports("avx2") ? name##_avx2 : name##_portable)

AVX2 static inline __m256i load256(const void *at)
{
	return _mm256_loadu_si256(at);
}

AVX2 static inline __m256i equal_bytes(__m256i bytes, char byte)
{
	return _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte));
}

AVX2 static inline uint64_t bits_of(__m256i low, __m256i high)
{
	return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
							     << 32;
}

AVX2 static struct tc_survey tc_survey_line_avx2(const char *at, size_t limit)
{
	struct tc_survey survey = { 0 };

	for (bool ended = false; !ended && survey.size < limit; at += TC_WIDE_BLOCK) {
		const __m256i low = load256(at), high = load256(at + 32);
		const uint64_t marks =
			bits_of(_mm256_or_si256(equal_bytes(low, '"'), equal_bytes(low, '\\')),
				_mm256_or_si256(equal_bytes(high, '"'), equal_bytes(high, '\\')));

		ended = survey_block(&survey, marks,
				     bits_of(equal_bytes(low, '\n'), equal_bytes(high, '\n')));
	}
	return survey;
}

AVX2 static bool tc_within_ranges_avx2(const char *at, const uint8_t *ranges, size_t wide_blocks)
{
	__m256i excess = _mm256_setzero_si256();

	for (; wide_blocks--; at += TC_WIDE_BLOCK, ranges += 2 * TC_WIDE_BLOCK) {
		for (size_t i = 0; i < TC_WIDE_BLOCK; i += 32) {
			const __m256i above_least =
				_mm256_sub_epi8(load256(at + i), load256(ranges + i));

			excess = _mm256_or_si256(
				excess,
				_mm256_subs_epu8(above_least, load256(ranges + TC_WIDE_BLOCK + i)));
		}
	}
	return _mm256_testz_si256(excess, excess);
}
#else
#define BEST(name) name##_portable
#endif

struct tc_survey tc_survey_line(const char *at, size_t limit)
{
	return BEST(tc_survey_line)(at, limit);
}

bool tc_within_ranges(const char *at, const uint8_t *ranges, size_t wide_blocks)
{
	return BEST(tc_within_ranges)(at, ranges, wide_blocks);
}
