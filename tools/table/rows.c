#include "rows.h"

#include <stdlib.h>

/* Rows beyond the limit are dropped in batches of at least this many. */
#define BATCH 256
#define WIDE_DIGITS 38

enum key_class { NUMBER, TEXT, MISSING };

/* An item of the sorter. */
struct row {
	double number;
	uint32_t key_size, text_size;
	uint8_t class;
	bool reverse;
	char bytes[]; /* the key, and then the record's line */
};

bool spells_number(struct tc_str text)
{
	const int32_t rounds_all_to_0 = -400; /* a scale at which even 1e308 fits */
	tc_wide ignored;

	return tc_parse_wide(text, rounds_all_to_0, &ignored);
}

bool to_double(struct tc_str value, double *number)
{
	const struct tc_str text = tc_unquoted(value);
	uint64_t digits;

	if (tc_parse_digits(text, &digits)) {
		*number = (double)digits;
		return true;
	}
	if (tc_type_of(value) != TC_NUMBER && !spells_number(text))
		return false;
	*number = strtod(text.at, NULL); /* within a record, punctuation ends it */
	return true;
}

static struct tc_str key_of(const struct row *row)
{
	return (struct tc_str){ row->bytes, row->key_size };
}

/* Orders two numbers that round to the same double, by as many digits as a tc_wide holds. */
static int compare_close_numbers(struct tc_str a, struct tc_str b)
{
	tc_wide x, y;

	if (tc_equal_padded(a, b))
		return 0;
	for (int32_t scale = WIDE_DIGITS; scale >= -WIDE_DIGITS; scale--)
		if (tc_parse_wide(a, scale, &x) && tc_parse_wide(b, scale, &y))
			return TC_ORDER(x, y);
	return 0;
}

static int compare_rows(const void *left, const void *right)
{
	const struct row *const a = left, *const b = right;
	int order;

	if (a->class != b->class)
		return TC_ORDER(a->class, b->class);
	if (a->class != NUMBER)
		order = tc_compare(key_of(a), key_of(b));
	else if (a->number != b->number)
		order = TC_ORDER(b->number, a->number);
	else
		order = compare_close_numbers(key_of(b), key_of(a));
	return a->reverse ? -order : order;
}

/* A number that never contradicts compare_rows, and mostly saves the sorter from calling it. */
static int64_t rank_of(const struct row *row)
{
	const double number = row->number == 0 ? 0 : row->number; /* not -0 */
	uint64_t bits = 0;

	if (row->class == NUMBER) {
		memcpy(&bits, &number, sizeof(bits));
		bits = number < 0 ? bits : ~bits & INT64_MAX;
	} else {
		for (size_t i = 0; i < sizeof(bits); i++)
			bits = bits << 8 | (i < row->key_size ? (uint8_t)row->bytes[i] : 0);
	}
	return (int64_t)((uint64_t)row->class << 61 | (row->reverse ? ~bits : bits) >> 3);
}

void rows_finish(struct rows *rows)
{
	tc_sorter_sort(&rows->sorter);
	rows->count = TC_MIN(rows->count, rows->limit);
}

static void drop_surplus(struct rows *rows)
{
	struct tc_sorter *const all = &rows->sorter;
	struct tc_sorter kept = { .tool = all->tool, .budget = all->budget, .order = compare_rows };

	rows_finish(rows);
	for (uint64_t i = 1; i <= rows->count && tc_sorter_peek(all); i++) {
		tc_sorter_add(&kept, all->key, all->item);
		if (i == rows->count) {
			rows->cutoff.size = 0;
			tc_put(&rows->cutoff, all->item);
		}
		tc_sorter_pop(all);
	}
	tc_sorter_clear(all);
	*all = kept;
}

void rows_add(struct rows *rows, struct tc_str text, struct tc_str key)
{
	if (!rows->limit)
		return;
	const struct tc_str key_text = tc_to_text(key, &rows->scratch);
	const size_t used = offsetof(struct row, bytes) + key_text.size + text.size + 1;
	const size_t size = used + -used % sizeof(double);
	struct row *const row = (void *)tc_room(&rows->row, size);

	memset(row, 0, sizeof(*row));
	row->key_size = (uint32_t)key_text.size;
	row->text_size = (uint32_t)text.size;
	row->class = !key.size ? MISSING : to_double(key, &row->number) ? NUMBER : TEXT;
	row->reverse = rows->reverse;
	char *const line = tc_print(row->bytes, key_text);

	if (rows->cutoff.size && compare_rows(row, rows->cutoff.at) >= 0)
		return;
	tc_store64(tc_print(line, text), '\n');
	rows->sorter.order = compare_rows;
	tc_sorter_add(&rows->sorter, rank_of(row), (struct tc_str){ rows->row.at, size });
	if (++rows->count > rows->limit && rows->count - rows->limit >= TC_MAX(rows->limit, BATCH))
		drop_surplus(rows);
}

struct tc_str rows_peek(const struct rows *rows)
{
	const struct row *const row = tc_sorter_peek(&rows->sorter);

	return row ? (struct tc_str){ row->bytes + row->key_size, row->text_size } : TC_STR("");
}

void rows_pop(struct rows *rows)
{
	tc_sorter_pop(&rows->sorter);
}

void rows_free(struct rows *rows)
{
	tc_sorter_clear(&rows->sorter);
	tc_buf_free(&rows->cutoff);
	tc_buf_free(&rows->row);
	tc_buf_free(&rows->scratch);
}
