/*
 * All the vector code of the suite, each function beside its portable twin. They read whole blocks,
 * so the text must be padded. SSE2 is part of every x86-64; -DTC_PORTABLE selects the twins there.
 */
#ifndef TC_SIMD_H
#define TC_SIMD_H

#include "buf.h"

#define TC_BLOCK 32
#define TC_LITERAL 16

/* Eight bytes as a number, the first one lowest, and back. */
static inline uint64_t tc_load64(const char *at)
{
	uint64_t word;

	memcpy(&word, at, sizeof(word));
	return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

static inline void tc_store64(char *at, uint64_t word)
{
	word = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
	memcpy(at, &word, sizeof(word));
}

/* Printable ASCII that a JSON string holds as it is. */
static inline bool tc_is_plain(char c)
{
	return (uint8_t)c >= 0x20 && (uint8_t)c < 0x80 && c != '"' && c != '\\';
}

static inline bool tc_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* How many bytes at the start of a block are plain: 0 to TC_BLOCK. */
static inline size_t tc_plain_run_portable(const char *at)
{
	size_t count = 0;

	while (count < TC_BLOCK && tc_is_plain(at[count]))
		count++;
	return count;
}

/* How many bytes at the start of a block are digits: 0 to TC_BLOCK. */
static inline size_t tc_digit_run_portable(const char *at)
{
	size_t count = 0;

	while (count < TC_BLOCK && tc_is_digit(at[count]))
		count++;
	return count;
}

/* How many bytes at the start of a and b are the same: 0 to TC_LITERAL. */
static inline size_t tc_same_run_portable(const char *a, const char *b)
{
	size_t count = 0;

	while (count < TC_LITERAL && a[count] == b[count])
		count++;
	return count;
}

#if defined(__SSE2__) && !defined(TC_PORTABLE)
#include <emmintrin.h>

static inline __m128i tc_load128(const char *at)
{
	return _mm_loadu_si128((const __m128i *)(const void *)at);
}

static inline uint64_t tc_not_plain_bits(const char *at)
{
	const __m128i bytes = tc_load128(at);
	/* Flipping bit 1 moves '"' down to the control bytes. Signed, non-ASCII is lower still. */
	const __m128i flipped = _mm_xor_si128(bytes, _mm_set1_epi8(2));
	const __m128i low = _mm_cmplt_epi8(flipped, _mm_set1_epi8(0x21));
	const __m128i backslash = _mm_cmpeq_epi8(bytes, _mm_set1_epi8('\\'));

	return (uint32_t)_mm_movemask_epi8(_mm_or_si128(low, backslash));
}

static inline uint64_t tc_not_digit_bits(const char *at)
{
	/* Moves the digits to the ten lowest signed values. */
	const __m128i moved = _mm_add_epi8(tc_load128(at), _mm_set1_epi8(0x80 - '0'));

	return (uint32_t)_mm_movemask_epi8(_mm_cmpgt_epi8(moved, _mm_set1_epi8(-128 + 9)));
}

static inline size_t tc_first_bit(uint64_t low, uint64_t high)
{
	return (size_t)__builtin_ctzll(low | high << 16 | UINT64_C(1) << TC_BLOCK);
}

static inline size_t tc_plain_run(const char *at)
{
	return tc_first_bit(tc_not_plain_bits(at), tc_not_plain_bits(at + 16));
}

static inline size_t tc_digit_run(const char *at)
{
	return tc_first_bit(tc_not_digit_bits(at), tc_not_digit_bits(at + 16));
}

static inline size_t tc_same_run(const char *a, const char *b)
{
	const int same = _mm_movemask_epi8(_mm_cmpeq_epi8(tc_load128(a), tc_load128(b)));

	return (size_t)__builtin_ctz(~(uint32_t)same);
}
#else
#define tc_plain_run tc_plain_run_portable
#define tc_digit_run tc_digit_run_portable
#define tc_same_run tc_same_run_portable
#endif

#define TC_WIDE_BLOCK 64

/* A line's marks are its quotes, its backslashes and its newline. */
struct tc_survey {
	size_t size;   /* of the line, or `limit` or more if it has no newline before that */
	size_t marks;  /* how many */
	uint64_t hash; /* of their positions */
};

/* These use AVX2 where the CPU has it; their code is in simd.c. */
struct tc_survey tc_survey_line(const char *at, size_t limit);
struct tc_survey tc_survey_line_portable(const char *at, size_t limit);
/* Whether every byte is in its range. A block of `ranges` is the least values, then the widths. */
bool tc_within_ranges(const char *at, const uint8_t *ranges, size_t wide_blocks);
bool tc_within_ranges_portable(const char *at, const uint8_t *ranges, size_t wide_blocks);
/* A bit for each of 1 to 64 eight-byte words in which a and b differ. */
uint64_t tc_differing_words(const char *a, const char *b, size_t count);
uint64_t tc_differing_words_portable(const char *a, const char *b, size_t count);

/* tc_skip_plain, for a run that is likely to be long. */
const char *tc_skip_long_plain(const char *at, const char *end);

/* Where the first of some words is in `text`, or NULL. They have TC_WORD bytes of ASCII each. */
#define TC_WORD 6
#define TC_MAX_WORDS 8
const char *tc_find_any(struct tc_str text, const char *const *words, size_t count);
const char *tc_find_any_portable(struct tc_str text, const char *const *words, size_t count);

/* tc_equal for padded text, without a call. */
static inline bool tc_equal_padded(struct tc_str a, struct tc_str b)
{
	if (a.size != b.size)
		return false;
	for (; a.size > TC_LITERAL; a.at += TC_LITERAL, b.at += TC_LITERAL, a.size -= TC_LITERAL)
		if (tc_same_run(a.at, b.at) < TC_LITERAL)
			return false;
	return !a.size || tc_same_run(a.at, b.at) >= a.size;
}

/* The first byte of padded text that is not plain, or `end`. */
static inline const char *tc_skip_plain(const char *at, const char *end)
{
	size_t run;

	do {
		run = tc_plain_run(at);
		at += run;
	} while (run == TC_BLOCK && at < end);
	return TC_MIN(at, end);
}

#endif
