#include "decimal.h"

#define LARGEST_EXPONENT (INT64_MAX / 16)

/* Moves `*at` past some digits, and says whether there were any. */
static bool pass_digits(const char **at, const char *end)
{
	const char *const start = *at;

	while (*at < end && tc_is_digit(**at))
		++*at;
	return *at > start;
}

static bool read_exponent(struct tc_str text, int64_t *exponent)
{
	const size_t first = text.size > 1 && (text.at[1] == '-' || text.at[1] == '+') ? 2 : 1;
	int64_t size = 0;

	if ((text.at[0] | 0x20) != 'e' || text.size <= first)
		return false;
	for (size_t i = first; i < text.size; i++) {
		if (!tc_is_digit(text.at[i]))
			return false;
		size = TC_MIN(size * 10 + (text.at[i] - '0'), LARGEST_EXPONENT);
	}
	*exponent = text.at[1] == '-' ? -size : size;
	return true;
}

bool read_decimal(struct tc_str text, struct decimal *number)
{
	if (!text.size)
		return false;
	const char *const end = text.at + text.size;
	const char *first = text.at + (text.at[0] == '-'), *at = first;

	if (!pass_digits(&at, end))
		return false;
	const char *const point = at;

	if (at < end && *at == '.') {
		at++;
		if (!pass_digits(&at, end))
			return false;
	}
	number->exponent = 0;
	if (at < end && !read_exponent(tc_between(at, end), &number->exponent))
		return false;
	while (first < at && (*first == '0' || *first == '.'))
		first++;
	number->digits = tc_between(first, at);
	number->exponent += point - first + (first > point);
	number->sign = first == at ? 0 : text.at[0] == '-' ? -1 : 1;
	return true;
}

/* Zeros follow the last digit. */
static int next_digit(struct tc_str digits, size_t *index)
{
	*index += *index < digits.size && digits.at[*index] == '.';
	return *index < digits.size ? digits.at[(*index)++] : '0';
}

int compare_decimals(const struct decimal *a, const struct decimal *b)
{
	int order = TC_ORDER(a->exponent, b->exponent);

	if (a->sign != b->sign)
		return TC_ORDER(a->sign, b->sign);
	for (size_t i = 0, j = 0; !order && (i < a->digits.size || j < b->digits.size);)
		order = next_digit(a->digits, &i) - next_digit(b->digits, &j);
	return a->sign * order;
}
