/*
 * A row is a record of a results folder, whose fields are read by name, or a sum of such rows.
 * Rows and lists last: see lasting.h.
 */
#ifndef TC_ROW_H
#define TC_ROW_H

#include "phrases.h"
#include "tc.h"

/* A list, as in lasting.h. */
struct tc_rows {
	const struct tc_row **at;
	size_t count;
};

struct tc_row {
	const char *name; /* or NULL */
	double count;	  /* of the calls or events that it stands for */
	/* One number with two names. Code says `time` only where it knows that it is one. */
	union {
		double weight; /* what rows are ranked and summed by: a time, bytes, samples */
		double time;   /* in microseconds */
	};
	struct tc_process *process;   /* or NULL; see job_results.h */
	const struct tc_cells *cells; /* the record's fields */

	/* Only a sum has these. */
	struct tc_rows members;	      /* the rows that were added up */
	const struct tc_row *longest; /* the one of them with the most weight */
};

/* The record that was just read from `path`. Only its `cells` are set. */
struct tc_row *tc_row_of(struct tc_tool *t, const char *path, const struct tc_record *record);
/* A copy that lasts. */
struct tc_row *tc_copy(struct tc_row row);
/* Appends a copy that lasts, and returns it for the caller to change. */
struct tc_row *tc_add_copy(struct tc_rows *rows, struct tc_row row);
/* The row with one field set, or removed if the value is NULL. */
struct tc_row tc_with_json(struct tc_row row, const char *field, const char *json);
struct tc_row tc_with_text(struct tc_row row, const char *field, const char *text);

/* A field as JSON, as text and as a number. If it is absent or null, they give "", NULL and 0. */
struct tc_str tc_json(const struct tc_row *row, const char *field);
const char *tc_text(const struct tc_row *row, const char *field);
double tc_number(const struct tc_row *row, const char *field);
/* A field that is an object, as a row; and one that is an array, as the texts of its items. */
const struct tc_row *tc_object(const struct tc_row *row, const char *field);
struct tc_texts tc_items(const struct tc_row *row, const char *field);
/* A field that is an array of objects, as rows. Only their `cells` are set. */
struct tc_rows tc_objects(const struct tc_row *row, const char *field);
/* The line that its record was read from, or 0. */
uint32_t tc_line_of_row(const struct tc_row *row);

#endif
