/* Each take_* removes what it matches from the front of `rest`. All text here is padded. */
#ifndef TC_SCAN_H
#define TC_SCAN_H

#include "number.h"

/* 146 years, so that two times can be added. */
#define MAX_TIME (INT64_MAX / 2 - 1000000000)

#define BLANKS "                                                                "
/* A literal that can be read in whole blocks, like text from the input. */
#define PADDED(literal) ((struct tc_str){ literal BLANKS, sizeof(literal) - 1 })
#define TAKE(rest, literal) take(rest, TC_STR(literal))
#define TAKE_END(rest, literal) take_end(rest, TC_STR(literal))
#define FIND(text, literal) find(text, TC_STR(literal))

static inline const char *end_of(struct tc_str text)
{
	return text.at + text.size;
}

static inline struct tc_str after(struct tc_str text, size_t count)
{
	return (struct tc_str){ text.at + count, text.size - count };
}

static inline struct tc_str first(struct tc_str text, size_t most)
{
	return (struct tc_str){ text.at, TC_MIN(text.size, most) };
}

static inline const char *find(struct tc_str text, struct tc_str needle)
{
	return text.size ? memmem(text.at, text.size, needle.at, needle.size) : NULL;
}

static inline bool is_letter(char c)
{
	return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

/* As in a kernel symbol, which may be finish_task_switch.isra.0. */
static inline bool is_symbol_char(char c)
{
	static const uint64_t members[4] = { 0x03ff400000000000 /* . 0-9 */,
					     0x07fffffe87fffffe /* A-Z _ a-z */ };

	return members[(uint8_t)c / 64] >> (uint8_t)c % 64 & 1;
}

TC_INLINE struct tc_str take_bytes(struct tc_str *rest, size_t count)
{
	const struct tc_str taken = { rest->at, count };

	*rest = after(*rest, count);
	return taken;
}

TC_INLINE bool take(struct tc_str *rest, struct tc_str prefix)
{
	if (rest->size < prefix.size || memcmp(rest->at, prefix.at, prefix.size) != 0)
		return false;
	*rest = after(*rest, prefix.size);
	return true;
}

static inline bool take_end(struct tc_str *rest, struct tc_str suffix)
{
	if (!tc_ends(*rest, suffix))
		return false;
	rest->size -= suffix.size;
	return true;
}

TC_INLINE size_t take_blanks(struct tc_str *rest)
{
	const size_t run = rest->at[1] == ' ' ? tc_same_run(rest->at, BLANKS) : 0;
	size_t count = TC_MIN(run, rest->size);

	while (count < rest->size && (rest->at[count] == ' ' || rest->at[count] == '\t'))
		count++;
	return take_bytes(rest, count).size;
}

TC_INLINE struct tc_str take_until(struct tc_str *rest, char stop)
{
	const uint64_t ones = 0x0101010101010101;
	size_t count = 0;

	/* Eight bytes at a time: subtracting 1 from each first borrows at the one that became 0. */
	for (; count < rest->size; count += 8) {
		const uint64_t word = tc_load64(rest->at + count) ^ ones * (uint8_t)stop;
		const uint64_t found = (word - ones) & ~word & ones << 7;

		if (found) {
			count += (size_t)__builtin_ctzll(found) / 8;
			break;
		}
	}
	return take_bytes(rest, TC_MIN(count, rest->size));
}

TC_INLINE struct tc_str take_symbol(struct tc_str *rest)
{
	size_t count = 0;

	while (count < rest->size && is_symbol_char(rest->at[count]))
		count++;
	return take_bytes(rest, count);
}

/* TC_BLOCK digits at most, which is more than any number has. */
TC_INLINE struct tc_str take_digits(struct tc_str *rest)
{
	const size_t count = tc_digit_run(rest->at);

	return take_bytes(rest, TC_MIN(count, rest->size));
}

static inline bool parse_long_uint(struct tc_str digits, uint64_t *number)
{
	tc_wide wide;

	if (tc_parse_digits(digits, number))
		return true;
	if (!tc_parse_wide(digits, 0, &wide) || wide > UINT64_MAX)
		return false;
	*number = (uint64_t)wide;
	return true;
}

TC_INLINE bool parse_uint(struct tc_str digits, uint64_t *number)
{
	if (TC_UNLIKELY(digits.size - 1 >= 8))
		return parse_long_uint(digits, number);
	tc_parse_8_digits(digits.at, digits.size, number);
	return true;
}

TC_INLINE bool take_uint(struct tc_str *rest, uint64_t *number)
{
	return parse_uint(take_digits(rest), number);
}

/* A task's or a CPU's number, or a count: up to `most`. */
TC_INLINE bool take_id(struct tc_str *rest, int64_t most, int64_t *id)
{
	uint64_t number;

	if (!take_uint(rest, &number) || number > (uint64_t)most)
		return false;
	*id = (int64_t)number;
	return true;
}

/* With or without 0x. */
TC_INLINE bool take_hex(struct tc_str *rest, uint64_t *number)
{
	size_t count = 0;

	TAKE(rest, "0x");
	for (*number = 0; count < rest->size; count++) {
		const uint32_t c = (uint8_t)rest->at[count];
		/* Digits and letters come at random, so no branch tells them apart. */
		const uint32_t is_digit = c - '0' < 10, is_a_to_f = (c | 0x20) - 'a' < 6;

		if (!(is_digit + is_a_to_f))
			break;
		*number = *number << 4 | (c % 16 + 9 * is_a_to_f);
	}
	return take_bytes(rest, count).size - 1 < 16;
}

/* Digits, a point and more digits, as a whole number of 10^-scale. The scale is 9 at most. */
TC_INLINE bool take_decimal(struct tc_str *rest, size_t scale, int64_t *number)
{
	static const int64_t tens[] = { 1,	10,	 100,	   1000,      10000,
					100000, 1000000, 10000000, 100000000, 1000000000 };
	uint64_t fraction = 0;
	size_t count = 0;

	if (!take_id(rest, MAX_TIME / tens[scale], number))
		return false;
	if (TAKE(rest, ".")) {
		const struct tc_str decimals = first(take_digits(rest), scale);

		count = decimals.size;
		parse_uint(decimals, &fraction);
	}
	*number = *number * tens[scale] + (int64_t)fraction * tens[scale - count];
	return true;
}

#endif
