/* Ways to pick, group and rank rows. */
#ifndef TC_ROWS_H
#define TC_ROWS_H

#include "row.h"

typedef bool tc_row_test(const struct tc_row *row);
/* The rows that pass; and those whose field is that text, or is absent if the text is NULL. */
struct tc_rows tc_pick(struct tc_rows rows, tc_row_test *passes);
struct tc_rows tc_having(struct tc_rows rows, const char *field, const char *text);
/* The rows by weight, the heaviest first. */
struct tc_rows tc_ranked(struct tc_rows rows);
/* A new list of the first `count` rows, or of all if there are fewer. */
struct tc_rows tc_first(struct tc_rows rows, size_t count);
/* The rows by a field's number, the least first. */
struct tc_rows tc_ordered_by(struct tc_rows rows, const char *field);
/* Copies of the rows, with the field's number as their weight. */
struct tc_rows tc_weighed_by(struct tc_rows rows, const char *field);
/* The first row with this kept string for its name, or NULL. */
const struct tc_row *tc_named(struct tc_rows rows, const char *name);
/* The row with the most weight, or an empty row. */
const struct tc_row *tc_longest(struct tc_rows rows);

/* Adds up the counts and weights. The sum's process and fields are those of the heaviest row. */
struct tc_row tc_sum(struct tc_rows rows);
/* A sum for each key, in order of first sight. The key is its name. */
struct tc_rows tc_group(struct tc_rows rows, const char *field);
struct tc_rows tc_group_names(struct tc_rows rows);
struct tc_rows tc_group_families(struct tc_rows rows, const char *field);
struct tc_rows tc_group_by(struct tc_rows rows, const char *(*key_of)(const struct tc_row *row));

/* tc_family_of the field's text, without keeping that text. */
const char *tc_family_in(const struct tc_row *row, const char *field);
/* What to call a family: its one real name, or else # for each number that differs. */
const char *tc_real_name(const struct tc_row *row, const char *field);

double tc_total(struct tc_rows rows, const char *field);
/* The weight that this fraction of the rows lies below: 0.5 gives the median. 0 for no rows. */
double tc_quantile(struct tc_rows rows, double fraction);
/* The rows' names, with "" for a row that has none. */
struct tc_texts tc_names_of(struct tc_rows rows);

/* Sums of rows by a key of two pointers: a kept string and any other. Starts as { 0 }. */
struct tc_index {
	struct tc_rows sums; /* in order of first sight */
	uint32_t *slots;     /* each is a position in `sums` plus 1, or 0 */
	size_t size;
};

/* Adds the row to the sum for `name` and `key`. Either may be NULL. The sum is called `name`. */
void tc_file(struct tc_index *index, const char *name, const void *key, const struct tc_row *row);
/* An empty row if nothing is filed there. */
const struct tc_row *tc_find(const struct tc_index *index, const char *name, const void *key);

#endif
