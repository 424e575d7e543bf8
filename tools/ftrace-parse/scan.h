/* Each take_* removes what it matches from the front of `rest`. All text here is padded. */
#ifndef SCAN_H
#define SCAN_H

#include "tc.h"

/* 146 years, so that two times can be added. */
#define MAX_TIME (INT64_MAX / 2 - 1000000000)

/* These are a few instructions once their arguments are known, and run many times for each line. */
#define HOT static inline __attribute__((always_inline))

/* A literal that can be read in whole blocks, like text from the input. */
#define PADDED(literal)                                                                            \
	((struct tc_str){ literal                                                                  \
			  "                                                                ",      \
			  sizeof(literal) - 1 })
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

static inline const char *find(struct tc_str text, struct tc_str part)
{
	return text.size ? memmem(text.at, text.size, part.at, part.size) : NULL;
}

static inline bool is_letter(char c)
{
	return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
}

/* As in a kernel symbol, which may be finish_task_switch.isra.0. */
static inline bool is_symbol_char(char c)
{
	return is_letter(c) || tc_is_digit(c) || c == '.';
}

HOT struct tc_str take_bytes(struct tc_str *rest, size_t count)
{
	const struct tc_str taken = { rest->at, count };

	*rest = after(*rest, count);
	return taken;
}

HOT bool take(struct tc_str *rest, struct tc_str prefix)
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

HOT size_t take_blanks(struct tc_str *rest)
{
	size_t count = 0;

	while (count < rest->size && (rest->at[count] == ' ' || rest->at[count] == '\t'))
		count++;
	return take_bytes(rest, count).size;
}

HOT struct tc_str take_until(struct tc_str *rest, char stop)
{
	size_t count = 0;

	while (count < rest->size && rest->at[count] != stop)
		count++;
	return take_bytes(rest, count);
}

HOT struct tc_str take_symbol(struct tc_str *rest)
{
	size_t count = 0;

	while (count < rest->size && is_symbol_char(rest->at[count]))
		count++;
	return take_bytes(rest, count);
}

/* TC_BLOCK digits at most, which is more than any number has. */
HOT struct tc_str take_digits(struct tc_str *rest)
{
	const size_t count = tc_digit_run(rest->at);

	return take_bytes(rest, TC_MIN(count, rest->size));
}

HOT bool take_uint(struct tc_str *rest, uint64_t *number)
{
	const struct tc_str digits = take_digits(rest);
	tc_wide wide;

	if (tc_parse_digits(digits, number))
		return true;
	if (!tc_parse_wide(digits, 0, &wide) || wide > UINT64_MAX)
		return false;
	*number = (uint64_t)wide;
	return true;
}

/* A task's or a CPU's number, or a count: up to `most`. */
HOT bool take_id(struct tc_str *rest, int64_t most, int64_t *id)
{
	uint64_t number;

	if (!take_uint(rest, &number) || number > (uint64_t)most)
		return false;
	*id = (int64_t)number;
	return true;
}

/* With or without 0x. */
static inline bool take_hex(struct tc_str *rest, uint64_t *number)
{
	size_t count = 0;

	TAKE(rest, "0x");
	for (*number = 0; count < rest->size; count++) {
		const int32_t c = rest->at[count] | 0x20;

		if (!tc_is_digit(rest->at[count]) && (c < 'a' || c > 'f'))
			break;
		*number = *number << 4 | (uint64_t)(c >= 'a' ? c - 'a' + 10 : c - '0');
	}
	return take_bytes(rest, count).size - 1 < 16;
}

/* Digits, a point and more digits, as a whole number of 10^-scale. The scale is 9 at most. */
HOT bool take_decimal(struct tc_str *rest, size_t scale, int64_t *number)
{
	static const int64_t tens[] = { 1,	10,	 100,	   1000,      10000,
					100000, 1000000, 10000000, 100000000, 1000000000 };
	int64_t whole;
	uint64_t fraction = 0;

	if (!take_id(rest, MAX_TIME / tens[scale], &whole))
		return false;
	const struct tc_str decimals =
		first(TAKE(rest, ".") ? take_digits(rest) : TC_STR(""), scale);

	if (decimals.size)
		tc_parse_digits(decimals, &fraction);
	*number = whole * tens[scale] + (int64_t)fraction * tens[scale - decimals.size];
	return true;
}

#endif
