#include "key.h"

#include <stdlib.h>

#define KEY_DECIMALS 18

const char *const tc_bin_names[TC_BINS] = {
	"0_4kib",     "4kib_16kib",  "16kib_64kib",  "64kib_256kib", "256kib_1mib", "1mib_4mib",
	"4mib_16mib", "16mib_64mib", "64mib_256mib", "256mib_1gib",  "1gib_4gib",   "4gib_plus",
};

/* The number must be followed by a byte that ends it, as it is in a key. */
static double approximate(struct tc_str number)
{
	return strtod(number.at, NULL);
}

/* One too large or too fine to be rewritten without loss stays as it is. */
static void put_number(struct tc_buf *buf, struct tc_str value)
{
	const size_t start = buf->size;
	tc_wide number;

	/* Read from a copy, since other numbers may follow `value` with nothing between. */
	tc_put(buf, value);
	const double original = strtod(tc_terminated(buf) + start, NULL);

	buf->size = start;
	if (tc_parse_wide(value, KEY_DECIMALS, &number)) {
		tc_put_wide(buf, number, KEY_DECIMALS);
		if (strtod(tc_terminated(buf) + start, NULL) == original)
			return;
	}
	buf->size = start;
	tc_put(buf, value);
}

void tc_put_canonical_slowly(struct tc_buf *buf, struct tc_str value)
{
	struct tc_buf text = { 0 };

	if (tc_type_of(value) == TC_NUMBER)
		put_number(buf, value);
	else if (tc_type_of(value) == TC_STRING)
		tc_put_string(buf, tc_to_text(value, &text));
	else
		tc_put(buf, value.size ? value : TC_STR("null"));
	tc_buf_free(&text);
}

int64_t tc_bin_named(struct tc_str value)
{
	int64_t bin = 0;

	while (bin < TC_BINS && !tc_equal(tc_unquoted(value), tc_str_of(tc_bin_names[bin])))
		bin++;
	return bin;
}

struct tc_str tc_take_key_value(struct tc_str *key)
{
	const char *const newline = memchr(key->at, '\n', key->size);
	const struct tc_str value = tc_between(key->at, newline);

	*key = tc_between(newline + 1, key->at + key->size);
	return value;
}

struct tc_str tc_key_value(struct tc_str key, uint32_t position)
{
	while (position--)
		tc_take_key_value(&key);
	return tc_take_key_value(&key);
}

void tc_move_to_bucket(struct tc_buf *to, struct tc_str key, uint32_t position, int64_t start)
{
	const struct tc_str value = tc_key_value(key, position);

	to->size = 0;
	tc_put(to, tc_between(key.at, value.at));
	tc_put_time(to, start);
	tc_put(to, tc_between(value.at + value.size, key.at + key.size));
}

static bool has_exponent(struct tc_str number)
{
	return number.at[strcspn(number.at, "eE\n")] != '\n';
}

/* Digit by digit, since doubles cannot tell hashes or nanoseconds apart. */
static int compare_numbers(struct tc_str a, struct tc_str b)
{
	const int sign = *a.at == '-' ? -1 : 1;

	if (tc_digit_run(a.at) == a.size && tc_digit_run(b.at) == b.size)
		return a.size != b.size ? TC_ORDER(a.size, b.size) : tc_compare(a, b);
	if (has_exponent(a) || has_exponent(b))
		return approximate(a) != approximate(b) ? TC_ORDER(approximate(a), approximate(b)) :
							  tc_compare(a, b);
	if ((*a.at == '-') != (*b.at == '-'))
		return sign;
	const size_t whole_a = strcspn(a.at, ".\n"), whole_b = strcspn(b.at, ".\n");

	return sign * (whole_a != whole_b ? TC_ORDER(whole_a, whole_b) : tc_compare(a, b));
}

static int compare_values(struct tc_str a, struct tc_str b, struct tc_buf *scratch)
{
	static const int ranks[] = { [TC_NULL] = 0, [TC_NUMBER] = 1, [TC_STRING] = 2,
				     [TC_BOOL] = 3, [TC_ARRAY] = 4,  [TC_OBJECT] = 5 };
	const enum tc_type type = tc_type_of(a);

	if (tc_equal_padded(a, b))
		return 0;
	if (type != tc_type_of(b))
		return ranks[type] - ranks[tc_type_of(b)];
	if (type == TC_NUMBER)
		return compare_numbers(a, b);
	return tc_compare(tc_to_text(a, &scratch[0]), tc_to_text(b, &scratch[1]));
}

int tc_compare_keys(struct tc_str a, struct tc_str b, struct tc_buf *scratch)
{
	int order = 0;

	while (!order && a.size)
		order = compare_values(tc_take_key_value(&a), tc_take_key_value(&b), scratch);
	return order;
}
