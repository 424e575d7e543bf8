/* Exact numbers, read and written without the locale. A time is an int64_t of nanoseconds. */
#ifndef TC_NUMBER_H
#define TC_NUMBER_H

#include "simd.h"

__extension__ typedef __int128 tc_wide;
__extension__ typedef unsigned __int128 tc_uwide;

/* Room enough for any number that tc_print_* writes. */
#define TC_NUMBER_SIZE 48

/*
 * Reads all of `text` ("-1.5", "2e-3") times 10^scale, rounding half away from zero.
 * False if it is not a number or does not fit.
 */
bool tc_parse_wide(struct tc_str text, int32_t scale, tc_wide *number);
bool tc_parse_scaled(struct tc_str text, int32_t scale, int64_t *number);
/* "250ns", "10us", "1.5ms", "2s", "5m" or "1h"; only "0" needs no unit. */
bool tc_parse_duration(struct tc_str text, int64_t *ns);
/* "4096", "64K", "512M", "2GiB": always powers of 1024. */
bool tc_parse_size(struct tc_str text, int64_t *bytes);

/* Reads 1 to 8 padded digits at once. False if any byte is something else. */
static inline bool tc_parse_8_digits(const char *at, size_t count, uint64_t *number)
{
	uint64_t word = (tc_load64(at) ^ 0x3030303030303030) << (64 - 8 * count);
	const bool digits = !((word | (word + 0x7676767676767676)) & 0x8080808080808080);

	word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ff;
	word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffff;
	*number = (word * 10000 + (word >> 32)) & 0xffffffff;
	return digits;
}

/* The quick case of tc_parse_scaled: padded text that is 1 to 16 digits and nothing else. */
static inline bool tc_parse_digits(struct tc_str text, uint64_t *number)
{
	uint64_t high, low;

	if (text.size - 1 < 8)
		return tc_parse_8_digits(text.at, text.size, number);
	if (text.size - 1 >= 16 || !tc_parse_8_digits(text.at, text.size - 8, &high) ||
	    !tc_parse_8_digits(text.at + text.size - 8, 8, &low))
		return false;
	*number = high * 100000000 + low;
	return true;
}

/* Padded microseconds with one to three decimals, as PyTorch writes every time. */
static inline bool tc_parse_decimal_time(struct tc_str value, int64_t *ns)
{
	static const uint64_t scales[] = { 0, 100, 10, 1 };
	const size_t digits = tc_digit_run(value.at), decimals = value.size - digits - 1;
	uint64_t whole, part;

	if (decimals - 1 >= 3 || value.at[digits] != '.' ||
	    !tc_parse_digits((struct tc_str){ value.at, digits }, &whole) ||
	    whole >= INT64_MAX / 1000 || !tc_parse_8_digits(value.at + digits + 1, decimals, &part))
		return false;
	*ns = (int64_t)(whole * 1000 + part * scales[decimals]);
	return true;
}

/* These may scribble 8 bytes past their end, which tc_room allows for. */
char *tc_print_uint(char *to, uint64_t number);
char *tc_print_int(char *to, int64_t number);
/* Nanoseconds as microseconds with up to three decimals. */
char *tc_print_time(char *to, int64_t ns);

static inline void tc_put_int(struct tc_buf *buf, int64_t number)
{
	tc_commit(buf, tc_print_int(tc_room(buf, TC_NUMBER_SIZE), number));
}

static inline void tc_put_time(struct tc_buf *buf, int64_t ns)
{
	tc_commit(buf, tc_print_time(tc_room(buf, TC_NUMBER_SIZE), ns));
}

/* A key or a number that is printed once, to be copied many times. */
struct tc_printed {
	char text[39];
	uint8_t size;
};

static inline void tc_set_printed(struct tc_printed *printed, const char *end)
{
	printed->size = (uint8_t)(end - printed->text);
}

static inline char *tc_print_again(char *to, const struct tc_printed *printed)
{
	memcpy(to, printed, sizeof(*printed));
	return to + printed->size;
}

/* number / 10^scale exactly, without trailing zeros. The scale is 0 to 18. */
void tc_put_wide(struct tc_buf *buf, tc_wide number, int32_t scale);
/* A finite ratio or rate, to 12 significant digits. */
void tc_put_double(struct tc_buf *buf, double number);

#endif
