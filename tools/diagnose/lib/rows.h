/*
 * Records held as rows, whose members are read by name; and ways to pick, group and rank them.
 * Rows, lists and strings all last until tc_free_words. Times are in microseconds.
 */
#ifndef TC_ROWS_H
#define TC_ROWS_H

#include "tc.h"
#include "words.h"

/* Starts as { 0 }. A copy may be read, but not added to. */
struct tc_rows {
	const struct tc_row **at; /* ends with NULL */
	size_t count;
};

struct tc_row {
	const char *name; /* or NULL */
	double count, time;
	struct tc_process *process;   /* or NULL; see job_results.h */
	void *owner;		      /* for a tool's own use */
	struct tc_rows parts;	      /* of a sum */
	const struct tc_row *longest; /* of those */
	const struct tc_cells *cells;
};

#define TC_FOR_ROWS(row, rows)                                                                     \
	for (const struct tc_row *const *row##_at = (rows).at, *(row);                             \
	     row##_at && ((row) = *row##_at); row##_at++)

/* The record that was just read from `path`. It has only its cells so far. */
struct tc_row *tc_row_of(struct tc_tool *t, const char *path, const struct tc_record *record);
/* A copy that lasts. */
struct tc_row *tc_copy(struct tc_row row);
/* Adds a row that lasts; or a copy of one. */
void tc_add_row(struct tc_rows *rows, const struct tc_row *row);
struct tc_row *tc_add_copy(struct tc_rows *rows, struct tc_row row);

/* A member as JSON, as text and as a number. One that is absent or null is empty, NULL and 0. */
struct tc_str tc_json(const struct tc_row *row, const char *field);
const char *tc_text(const struct tc_row *row, const char *field);
double tc_number(const struct tc_row *row, const char *field);
/* An object as a row, and an array as rows that are named by its items. */
const struct tc_row *tc_object(const struct tc_row *row, const char *field);
struct tc_rows tc_items(const struct tc_row *row, const char *field);

typedef bool tc_row_test(const struct tc_row *row);
/* The rows that pass; and those whose field is that text, or is absent if the text is NULL. */
struct tc_rows tc_pick(struct tc_rows rows, tc_row_test *passes);
struct tc_rows tc_having(struct tc_rows rows, const char *field, const char *text);
/* The rows by time, the most first; and no more than the first few. */
struct tc_rows tc_ranked(struct tc_rows rows);
struct tc_rows tc_first(struct tc_rows rows, size_t count);
/* The rows by a field's number, the least first; and copies with that number as their time. */
struct tc_rows tc_ordered_by(struct tc_rows rows, const char *field);
struct tc_rows tc_weighed_by(struct tc_rows rows, const char *field);
/* The first row with this kept string for its name, or NULL. */
const struct tc_row *tc_named(struct tc_rows rows, const char *name);
/* The row with the most time, or an empty row. */
const struct tc_row *tc_longest(struct tc_rows rows);

/* A sum has its parts' count and time, and the other members of the longest of them. */
struct tc_row tc_sum(struct tc_rows rows);
/* A sum for each key, in order of first sight. The key is its name. */
struct tc_rows tc_group(struct tc_rows rows, const char *field);
struct tc_rows tc_group_names(struct tc_rows rows);
struct tc_rows tc_group_families(struct tc_rows rows, const char *field);
struct tc_rows tc_group_by(struct tc_rows rows, const char *(*key_of)(const struct tc_row *row));

/* What to call a family: its one real name, or else # for each number that differs. */
const char *tc_real_name(const struct tc_row *row, const char *field);

double tc_total(struct tc_rows rows, const char *field);
/* The time that this fraction of the rows lies below: 0.5 gives the median. 0 for no rows. */
double tc_quantile(struct tc_rows rows, double fraction);
/* The rows' names, with a separator between them. */
const char *tc_join(struct tc_rows rows, const char *separator);

/* Sums of rows, each found by a kept string, which is its name, and a pointer. Starts as { 0 }. */
struct tc_index {
	struct tc_rows sums; /* in order of first sight */
	struct tc_slot *slots;
	size_t size;
};

void tc_file(struct tc_index *index, const char *name, const void *key, const struct tc_row *row);
/* An empty row if nothing is filed there. */
const struct tc_row *tc_find(const struct tc_index *index, const char *name, const void *key);

#endif
