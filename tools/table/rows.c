#include "rows.h"

#include <stdlib.h>

/* Rows beyond the limit are dropped in batches of at least this many. */
#define BATCH 256
#define WIDE_DIGITS 38

enum key_class { NUMBER, TEXT, MISSING };

/* From `start`, `texts` holds the row's key and then its line. `start` also breaks ties. */
struct row {
	size_t start;
	double number;
	uint32_t key_size, text_size;
	enum key_class class;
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

static struct tc_str key_of(const struct rows *rows, const struct row *row)
{
	return (struct tc_str){ rows->texts.at + row->start, row->key_size };
}

/* Orders two numbers that round to the same double, by as many digits as a tc_wide holds. */
static int compare_close_numbers(struct tc_str a, struct tc_str b)
{
	tc_wide x, y;

	if (tc_equal(a, b))
		return 0;
	for (int32_t scale = WIDE_DIGITS; scale >= -WIDE_DIGITS; scale--)
		if (tc_parse_wide(a, scale, &x) && tc_parse_wide(b, scale, &y))
			return TC_ORDER(x, y);
	return 0;
}

static int compare_rows(const void *left, const void *right, void *context)
{
	const struct rows *const rows = context;
	const struct row *const a = left, *const b = right;
	int order;

	if (a->class != b->class)
		return TC_ORDER(a->class, b->class);
	if (a->class != NUMBER)
		order = tc_compare(key_of(rows, a), key_of(rows, b));
	else if (a->number != b->number)
		order = TC_ORDER(b->number, a->number);
	else
		order = compare_close_numbers(key_of(rows, b), key_of(rows, a));
	if (!order)
		return TC_ORDER(a->start, b->start);
	return rows->reverse ? -order : order;
}

void rows_finish(struct rows *rows)
{
	if (rows->count)
		qsort_r(rows->rows, rows->count, sizeof(*rows->rows), compare_rows, rows);
	rows->count = TC_MIN(rows->count, rows->limit);
}

static void drop_surplus(struct rows *rows)
{
	struct tc_buf kept = rows->scratch;

	rows_finish(rows);
	kept.size = 0;
	for (struct row *row = rows->rows; row < rows->rows + rows->count; row++) {
		const struct tc_str both = { rows->texts.at + row->start,
					     (size_t)row->key_size + row->text_size + 1 };

		row->start = kept.size;
		tc_put(&kept, both);
	}
	rows->scratch = rows->texts;
	rows->texts = kept;
	rows->has_cutoff = true;
}

void rows_add(struct rows *rows, struct tc_str text, struct tc_str key)
{
	struct row row = { .start = rows->texts.size, .text_size = (uint32_t)text.size };

	if (!rows->limit)
		return;
	row.class = !key.size ? MISSING : to_double(key, &row.number) ? NUMBER : TEXT;
	key = tc_to_text(key, &rows->scratch);
	row.key_size = (uint32_t)key.size;
	tc_put(&rows->texts, key);
	if (rows->has_cutoff && compare_rows(&row, &rows->rows[rows->limit - 1], rows) > 0) {
		rows->texts.size = row.start;
		return;
	}
	tc_put(&rows->texts, text);
	tc_put_char(&rows->texts, '\n');
	TC_GROW(rows->rows, rows->capacity, rows->count + 1);
	rows->rows[rows->count++] = row;
	if (rows->count > rows->limit && rows->count - rows->limit >= TC_MAX(rows->limit, BATCH))
		drop_surplus(rows);
}

struct tc_str rows_text(const struct rows *rows, size_t index)
{
	const struct row *const row = &rows->rows[index];

	return (struct tc_str){ rows->texts.at + row->start + row->key_size, row->text_size };
}

void rows_free(struct rows *rows)
{
	free(rows->rows);
	tc_buf_free(&rows->texts);
	tc_buf_free(&rows->scratch);
}
