#include "number.h"

#define WIDE_MAX ((tc_uwide)-1 >> 1)

static const char *skip_digits(const char *at, const char *end)
{
	while (at < end && tc_is_digit(*at))
		at++;
	return at;
}

static bool parse_exponent(const char *at, const char *end, int64_t *exponent)
{
	*exponent = 0;
	if (at == end)
		return true;
	if ((*at++ | 0x20) != 'e' || at == end)
		return false;
	const bool negative = *at == '-';

	at += negative || *at == '+';
	if (at == end || skip_digits(at, end) != end)
		return false;
	for (; at < end; at++)
		*exponent = TC_MIN(*exponent * 10 + (*at - '0'), INT32_MAX);
	*exponent = negative ? -*exponent : *exponent;
	return true;
}

static bool append_digit(tc_uwide *sum, int32_t digit)
{
	if (*sum >= WIDE_MAX / 10)
		return false;
	*sum = *sum * 10 + (uint32_t)digit;
	return true;
}

bool tc_parse_wide(struct tc_str text, int32_t scale, tc_wide *number)
{
	if (!text.size)
		return false;
	const bool negative = text.at[0] == '-';
	const char *const end = text.at + text.size, *at = text.at + negative;
	const char *const point = skip_digits(at, end);
	const char *const last = point < end && *point == '.' ? skip_digits(point + 1, end) : point;
	tc_uwide sum = 0;
	int64_t places;

	if (point == at || last == point + 1 || !parse_exponent(last, end, &places))
		return false;
	/* `places` counts the digits still to come before the result's decimal point. */
	for (places += point - at + scale; at < last && places >= 0; at++) {
		if (at == point)
			continue;
		if (places-- == 0)
			sum += *at >= '5';
		else if (!append_digit(&sum, *at - '0'))
			return false;
	}
	for (; places > 0 && sum; places--)
		if (!append_digit(&sum, 0))
			return false;
	*number = negative ? -(tc_wide)sum : (tc_wide)sum;
	return true;
}

static bool narrow(tc_wide wide, int64_t *number)
{
	if (wide < -INT64_MAX || wide > INT64_MAX)
		return false;
	*number = (int64_t)wide;
	return true;
}

bool tc_parse_scaled(struct tc_str text, int32_t scale, int64_t *number)
{
	tc_wide wide;

	return tc_parse_wide(text, scale, &wide) && narrow(wide, number);
}

/* A number times a unit's size; nine decimals are enough for any unit. */
static bool parse_times(struct tc_str text, int64_t unit, int64_t *product)
{
	tc_wide billionths;

	return tc_parse_wide(text, 9, &billionths) && billionths >= 0 &&
	       billionths < (tc_wide)(WIDE_MAX / 2) / unit &&
	       narrow((billionths * unit + 500000000) / 1000000000, product);
}

bool tc_parse_duration(struct tc_str text, int64_t *ns)
{
	static const struct {
		const char *name;
		int64_t ns;
	} units[] = { { "ns", 1 },
		      { "us", 1000 },
		      { "µs", 1000 },
		      { "ms", 1000000 },
		      { "s", 1000000000 },
		      { "m", 60000000000 },
		      { "min", 60000000000 },
		      { "h", 3600000000000 } };

	for (size_t i = 0; i < TC_COUNT(units); i++) {
		const struct tc_str unit = tc_str_of(units[i].name);

		if (tc_ends(text, unit) &&
		    parse_times((struct tc_str){ text.at, text.size - unit.size }, units[i].ns, ns))
			return true;
	}
	return TC_IS(text, "0") && narrow(0, ns);
}

bool tc_parse_size(struct tc_str text, int64_t *bytes)
{
	static const char prefixes[] = "kmgt";

	text.size -= tc_ends(text, TC_STR("iB")) ? 2 : tc_ends(text, TC_STR("B"));
	const char *prefix = text.size ? strchr(prefixes, text.at[text.size - 1] | 0x20) : NULL;

	text.size -= prefix != NULL;
	return parse_times(text, prefix ? INT64_C(1024) << 10 * (prefix - prefixes) : 1, bytes);
}

/* The eight digits of a number below 10^8, one in each byte, by dividing all lanes at once. */
static uint64_t spread_digits(uint64_t number)
{
	const uint64_t fours = number / 10000 | number % 10000 << 32;
	const uint64_t hundreds = fours * 10486 >> 20 & 0x0000007f0000007f;
	const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
	const uint64_t tens = twos * 103 >> 10 & 0x000f000f000f000f;

	return tens | (twos - tens * 10) << 8;
}

/* From the number's bits rather than its digits, so that the next write need not wait for them. */
static inline uint32_t count_digits(uint64_t number)
{
	static const uint32_t powers[] = { 0,	   10,	    100,      1000,	10000,
					   100000, 1000000, 10000000, 100000000 };
	const uint32_t about = (uint32_t)(64 - __builtin_clzll(number | 1)) * 1233 >> 12;

	return about + (number >= powers[about]);
}

static inline char *print_group(char *to, uint64_t number, bool leading)
{
	const uint32_t count = leading ? count_digits(number) : 8;

	tc_store64(to, (spread_digits(number) | 0x3030303030303030) >> 8 * (8 - count));
	return to + count;
}

char *tc_print_uint(char *to, uint64_t number)
{
	const uint64_t group = 100000000;

	if (number < group)
		return print_group(to, number, true);
	if (number >= group * group)
		to = print_group(to, number / (group * group), true);
	to = print_group(to, number / group % group, number < group * group);
	return print_group(to, number % group, false);
}

static uint64_t print_sign(char **to, int64_t number)
{
	**to = '-';
	*to += number < 0;
	return number < 0 ? -(uint64_t)number : (uint64_t)number;
}

char *tc_print_int(char *to, int64_t number)
{
	const uint64_t magnitude = print_sign(&to, number);

	return tc_print_uint(to, magnitude);
}

/* `fraction` parts of `one`, a power of ten, as ".025". Nothing for 0. */
static char *print_fraction(char *to, uint64_t fraction, uint64_t one)
{
	if (!fraction)
		return to;
	char *end = tc_print_uint(to, one + fraction);

	*to = '.';
	while (end[-1] == '0')
		end--;
	return end;
}

char *tc_print_time(char *to, int64_t ns)
{
	const uint64_t magnitude = print_sign(&to, ns);

	return print_fraction(tc_print_uint(to, magnitude / 1000), magnitude % 1000, 1000);
}

void tc_put_wide(struct tc_buf *buf, tc_wide number, int32_t scale)
{
	const tc_uwide magnitude = number < 0 ? -(tc_uwide)number : (tc_uwide)number;
	char reversed[TC_NUMBER_SIZE], *to = tc_room(buf, TC_NUMBER_SIZE);
	uint64_t one = 1;
	size_t count = 0;

	while (scale-- > 0)
		one *= 10;
	tc_uwide whole = magnitude / one;

	print_sign(&to, -(number < 0));
	for (; whole > UINT64_MAX; whole /= 10)
		reversed[count++] = (char)('0' + whole % 10);
	to = tc_print_uint(to, (uint64_t)whole);
	while (count)
		*to++ = reversed[--count];
	tc_commit(buf, print_fraction(to, (uint64_t)(magnitude % one), one));
}

void tc_put_double(struct tc_buf *buf, double number)
{
	tc_putf(buf, "%.12g", number == 0 ? 0 : number);
}
