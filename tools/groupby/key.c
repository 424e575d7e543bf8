#include "key.h"

#include "family.h"

#include <stdlib.h>

#define FIRST_BIN_EDGE 4096
#define KEY_DECIMALS 18

const char *const bin_names[BINS] = {
	"0_4kib",     "4kib_16kib",  "16kib_64kib",  "64kib_256kib", "256kib_1mib", "1mib_4mib",
	"4mib_16mib", "16mib_64mib", "64mib_256mib", "256mib_1gib",  "1gib_4gib",   "4gib_plus",
};

/* A number in a record or a key is followed by a byte that ends it. */
static double approximate(struct tc_str number)
{
	return strtod(number.at, NULL);
}

/* One too large or too fine to be rewritten without loss stays as it is. */
static void put_number(struct tc_buf *buf, struct tc_str value)
{
	const size_t start = buf->size;
	tc_wide number;

	if (tc_parse_wide(value, KEY_DECIMALS, &number)) {
		tc_put_wide(buf, number, KEY_DECIMALS);
		if (strtod(tc_terminated(buf) + start, NULL) == approximate(value))
			return;
	}
	buf->size = start;
	tc_put(buf, value);
}

void put_canonical_slowly(struct tc_buf *buf, struct tc_str value)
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

static bool put_bucket(struct tc_buf *buf, struct tc_tool *t, const struct tc_record *record,
		       const struct key *key)
{
	int64_t time;

	if (!tc_need_time(t, record, key->field, &time))
		return false;
	const tc_wide start = bucket_start(time, key->bucket_width);

	if (start <= INT64_MIN)
		return tc_reject_field(t, record, key->field,
				       "in a bucket that starts within 292 years");
	tc_put_time(buf, (int64_t)start);
	return true;
}

int64_t bin_named(struct tc_str value)
{
	int64_t bin = 0;

	while (bin < BINS && !tc_equal(tc_unquoted(value), tc_str_of(bin_names[bin])))
		bin++;
	return bin;
}

/* The field holds the sum of this many `calls`, and their mean decides. */
static bool put_bin(struct tc_buf *buf, struct tc_tool *t, const struct tc_record *record,
		    tc_field field, int64_t calls)
{
	const struct tc_str value = tc_get(record, field);
	tc_wide thousandths = 0;
	int64_t bin = 0;

	if (!tc_parse_wide(tc_unquoted(value), 3, &thousandths))
		bin = bin_named(value);
	if (bin == BINS)
		return tc_reject_field(t, record, field, "a number");
	while (bin < BINS - 1 && thousandths > (tc_wide)calls * FIRST_BIN_EDGE * 1000 << 2 * bin)
		bin++;
	tc_put_int(buf, bin);
	return true;
}

/* As dirname(1) gives it. */
static struct tc_str folder_of(struct tc_str path)
{
	while (path.size > 1 && path.at[path.size - 1] == '/')
		path.size--;
	while (path.size && path.at[path.size - 1] != '/')
		path.size--;
	while (path.size > 1 && path.at[path.size - 1] == '/')
		path.size--;
	return path.size ? path : TC_STR(".");
}

static void put_shortened(struct key_maker *maker, const struct key *key, struct tc_str value)
{
	struct tc_str text = tc_to_text(value, &maker->text);

	if (key->by_folder)
		text = folder_of(text);
	maker->name.size = 0;
	if (key->by_family)
		tc_put_family(&maker->name, text);
	else
		tc_put(&maker->name, text);
	tc_put_padded_string(&maker->key, tc_content(&maker->name));
}

bool make_key(struct key_maker *maker, struct tc_tool *t, const struct plan *plan,
	      const struct tc_record *record, int64_t calls)
{
	struct tc_buf *const buf = &maker->key;
	bool made = true;

	buf->size = 0;
	for (const struct key *key = plan->keys; made && key < plan->keys + plan->key_count;
	     key++) {
		const struct tc_str value = tc_get(record, key->field);

		if (value.size && key->bucket_width)
			made = put_bucket(buf, t, record, key);
		else if (value.size && key->binned)
			made = put_bin(buf, t, record, key->field,
				       key->field == plan->size ? TC_MAX(calls, 1) : 1);
		else if (value.size && (key->by_folder || key->by_family))
			put_shortened(maker, key, value);
		else
			put_canonical(buf, value);
		tc_put_char(buf, '\n');
	}
	return made;
}

void key_maker_free(struct key_maker *maker)
{
	tc_buf_free(&maker->key);
	tc_buf_free(&maker->text);
	tc_buf_free(&maker->name);
}

struct tc_str take_key_part(struct tc_str *key)
{
	const char *const newline = memchr(key->at, '\n', key->size);
	const struct tc_str part = tc_between(key->at, newline);

	*key = tc_between(newline + 1, key->at + key->size);
	return part;
}

struct tc_str key_part(struct tc_str key, uint32_t position)
{
	while (position--)
		take_key_part(&key);
	return take_key_part(&key);
}

void move_to_bucket(struct tc_buf *to, struct tc_str key, uint32_t position, int64_t start)
{
	const struct tc_str part = key_part(key, position);

	to->size = 0;
	tc_put(to, tc_between(key.at, part.at));
	tc_put_time(to, start);
	tc_put(to, tc_between(part.at + part.size, key.at + key.size));
}

static bool has_exponent(struct tc_str number)
{
	return number.at[strcspn(number.at, "eE\n")] != '\n';
}

/* Digit by digit, since doubles cannot tell hashes or nanoseconds apart. */
static int compare_numbers(struct tc_str a, struct tc_str b)
{
	const int sign = *a.at == '-' ? -1 : 1;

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

	if (type != tc_type_of(b))
		return ranks[type] - ranks[tc_type_of(b)];
	if (type == TC_NUMBER)
		return compare_numbers(a, b);
	return tc_compare(tc_to_text(a, &scratch[0]), tc_to_text(b, &scratch[1]));
}

int compare_keys(struct tc_str a, struct tc_str b, struct tc_buf *scratch)
{
	int order = 0;

	while (!order && a.size)
		order = compare_values(take_key_part(&a), take_key_part(&b), scratch);
	return order;
}
