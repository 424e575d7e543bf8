/* The vector code that needs a check of the CPU first. See simd.h. */
#include "simd.h"

static inline void add_marks(struct tc_survey *survey, uint64_t marks)
{
	survey->marks += (size_t)__builtin_popcountll(marks);
	survey->hash = ((survey->hash >> 32 | survey->hash << 32) + marks) * 0x9e3779b97f4a7c15;
}

/* The block with the line's end; its newline counts as a mark, so the size is in the hash. */
static inline struct tc_survey add_last(struct tc_survey survey, uint64_t marks, uint64_t newlines)
{
	survey.size += (size_t)__builtin_ctzll(newlines);
	add_marks(&survey, (marks | newlines) & (newlines ^ (newlines - 1)));
	return survey;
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

	for (; survey.size < limit; survey.size += TC_WIDE_BLOCK) {
		uint64_t marks = 0, newlines = 0;

		for (size_t i = 0; i < TC_WIDE_BLOCK; i += 8) {
			const uint64_t word = tc_load64(at + survey.size + i);

			marks |= (equal_bits(word, '"') | equal_bits(word, '\\')) << i;
			newlines |= equal_bits(word, '\n') << i;
		}
		if (newlines)
			return add_last(survey, marks, newlines);
		add_marks(&survey, marks);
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

uint64_t tc_differing_words_portable(const char *a, const char *b, size_t count)
{
	uint64_t differing = 0;

	while (count--)
		differing = differing << 1 | (tc_load64(a + 8 * count) != tc_load64(b + 8 * count));
	return differing;
}

#define tc_skip_long_plain_portable tc_skip_plain

static bool is_any(const char *at, const char *const *words, size_t count)
{
	while (count--)
		if (memcmp(at, words[count], TC_WORD) == 0)
			return true;
	return false;
}

const char *tc_find_any_portable(struct tc_str text, const char *const *words, size_t count)
{
	for (size_t i = 0; i + TC_WORD <= text.size; i++)
		if (is_any(text.at + i, words, count))
			return text.at + i;
	return NULL;
}

#if defined(__x86_64__) && !defined(TC_PORTABLE)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,popcnt")))
#define BEST(name) (__builtin_cpu_supports("avx2") ? name##_avx2 : name##_portable)

AVX2 static inline __m256i load256(const void *at)
{
	return _mm256_loadu_si256(at);
}

AVX2 static inline uint64_t bits_of(__m256i low, __m256i high)
{
	return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)(uint32_t)_mm256_movemask_epi8(high)
							     << 32;
}

/* A byte is a mark if it is what the table has for its low four bits. */
AVX2 static inline __m256i mark_bytes(__m256i bytes)
{
	const __m128i table = _mm_setr_epi8(-1, 0, '"', 0, 0, 0, 0, 0, 0, 0, 0, 0, '\\', 0, 0, 0);

	return _mm256_cmpeq_epi8(bytes,
				 _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(table), bytes));
}

AVX2 static struct tc_survey tc_survey_line_avx2(const char *at, size_t limit)
{
	const __m256i newline = _mm256_set1_epi8('\n');
	struct tc_survey survey = { 0 };

	for (; survey.size < limit; survey.size += TC_WIDE_BLOCK) {
		const __m256i low = load256(at + survey.size),
			      high = load256(at + survey.size + 32);
		const __m256i low_ends = _mm256_cmpeq_epi8(low, newline),
			      high_ends = _mm256_cmpeq_epi8(high, newline);
		const uint64_t marks = bits_of(mark_bytes(low), mark_bytes(high));

		if (_mm256_movemask_epi8(_mm256_or_si256(low_ends, high_ends)))
			return add_last(survey, marks, bits_of(low_ends, high_ends));
		add_marks(&survey, marks);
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

AVX2 static uint64_t tc_differing_words_avx2(const char *a, const char *b, size_t count)
{
	uint64_t same = 0;

	for (size_t i = (count + 3) / 4; i--;) {
		const __m256i equal = _mm256_cmpeq_epi64(load256(a + 32 * i), load256(b + 32 * i));

		same = same << 4 | (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(equal));
	}
	return ~same & UINT64_MAX >> (64 - count);
}

/* As in tc_not_plain_bits. */
AVX2 static inline __m256i not_plain(__m256i bytes)
{
	return _mm256_cmpgt_epi8(_mm256_set1_epi8(0x21), bytes ^ _mm256_set1_epi8(2)) |
	       _mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('\\'));
}

AVX2 static const char *tc_skip_long_plain_avx2(const char *at, const char *end)
{
	for (; at < end; at += TC_WIDE_BLOCK) {
		const uint64_t stops = bits_of(not_plain(load256(at)), not_plain(load256(at + 32)));

		if (stops)
			return TC_MIN(at + __builtin_ctzll(stops), end);
	}
	return end;
}

/* For a word's first places, tables from a byte's low four bits to the words that may have it. */
AVX2 static const char *tc_find_any_avx2(struct tc_str text, const char *const *words, size_t count)
{
	uint8_t tables[4][32] = { { 0 } };

	for (size_t place = 0; place < TC_COUNT(tables); place++)
		for (size_t i = 0; i < 2 * count; i++)
			tables[place][i % 2 * 16 + (words[i / 2][place] & 15)] |=
				(uint8_t)(1 << i / 2);
	for (size_t i = 0; i < text.size; i += 32) {
		__m256i possible = _mm256_set1_epi8(-1);

#pragma GCC unroll 4
		for (size_t place = 0; place < TC_COUNT(tables); place++)
			possible &= _mm256_shuffle_epi8(load256(tables[place]),
							load256(text.at + i + place));
		uint32_t starts = ~(uint32_t)_mm256_movemask_epi8(
			_mm256_cmpeq_epi8(possible, _mm256_setzero_si256()));

		for (; TC_UNLIKELY(starts); starts &= starts - 1) {
			const size_t start = i + (size_t)__builtin_ctz(starts);

			if (start + TC_WORD <= text.size && is_any(text.at + start, words, count))
				return text.at + start;
		}
	}
	return NULL;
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

uint64_t tc_differing_words(const char *a, const char *b, size_t count)
{
	return BEST(tc_differing_words)(a, b, count);
}

const char *tc_skip_long_plain(const char *at, const char *end)
{
	return BEST(tc_skip_long_plain)(at, end);
}

const char *tc_find_any(struct tc_str text, const char *const *words, size_t count)
{
	return BEST(tc_find_any)(text, words, count);
}
