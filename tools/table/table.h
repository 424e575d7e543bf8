/* The table that the files of tc-table share. */
#ifndef TABLE_H
#define TABLE_H

#include "queue.h"
#include "rows.h"
#include "table/lib/names.h"
#include "table/lib/seen.h"
#include "units.h"

#define MAX_COLUMNS 1000
#define MAX_SHARE_FIELDS 8
#define GAP 2
#define PERCENT_WIDTH 6
#define BAR_WIDTH 10

#define BOLD "\033[1m"
#define DIM "\033[2m"
#define CYAN "\033[36m"
#define PLAIN "\033[m"

enum output_format { TABLE, CSV, MARKDOWN, NDJSON };

struct column {
	struct tc_str name;
	struct tc_str value; /* in the row last loaded */
	tc_field field;	     /* if --fields chose it */
	struct format format;
	size_t filled; /* how many rows have a value */
	bool is_key, is_bar, has_text;

	int32_t rank;		  /* where room is short, the lowest ranks stay */
	size_t full_width, width; /* what it needs, and what it gets: 0 if it is left out */
};

/* A field that can have a share bar, and its sum over all records, shown or not. */
struct share {
	tc_field field;
	double whole;
	bool has_negative;
};

struct table {
	struct tc_tool tool;
	struct tc_list chosen; /* by --fields */
	enum output_format output;
	tc_field sort, unit, metric, status, depth, self, total, message;
	struct rows rows;	      /* until they are sorted */
	struct queue queue;	      /* in their final order */
	uint64_t row_count, next_row; /* of the records that are shown */
	uint64_t record_count, node_count, finding_count;

	struct share shares[MAX_SHARE_FIELDS]; /* the best first */
	size_t share_count;
	int64_t root_depth; /* the least of any node */
	double root_total;

	struct tc_member_names names;
	struct column *columns;		       /* by the number of their name */
	struct column *order[MAX_COLUMNS + 1]; /* from left to right */
	size_t count;

	struct tc_record record; /* the row last loaded */
	struct tc_buf cell, scratch;
};

/* Whether values are written as they are, not as cells for people. */
static inline bool is_raw(const struct table *table)
{
	return table->output == CSV || table->output == NDJSON;
}

static inline bool is_tree(const struct table *table)
{
	return table->node_count == table->record_count && !table->sort;
}

static inline bool is_findings(const struct table *table)
{
	return table->finding_count == table->record_count;
}

static inline bool is_diff(const struct table *table)
{
	return tc_saw(&table->tool, table->metric) && tc_saw(&table->tool, table->status);
}

/* shown.c: the rows that are shown. */
/* Offers `record`, of which `text` is kept. */
void offer_row(struct table *table, struct tc_str text);
/* After the last offer. */
void finish_rows(struct table *table);
/* Loads the first row, or the next. False after the last, or after a failure. */
bool first_row(struct table *table);
bool next_row(struct table *table);

/* columns.c: which columns there are, and their cells. */
void start_columns(struct table *table);
/* Adds those that `record` brings. Fails if they are too many. */
bool add_columns(struct table *table);
/* Sets each column's `value` from `record`. */
void load_values(struct table *table);
/* Learns from `record` which columns are filled, and which hold text. */
void study_values(struct table *table);
/* Finds the keys, if `record` is the first row. */
void mark_keys(struct table *table);
/* NULL if there is none of that name. */
struct column *column_named(const struct table *table, struct tc_str name);
size_t position_of(const struct table *table, const struct column *column);
void insert_column(struct table *table, struct column *column, size_t position);
void remove_column(struct table *table, const struct column *column);
/* For people: in units, and printable. Valid until the next of either, or the next row. */
struct tc_str cell_text(struct table *table, const struct column *column);
struct tc_str heading_text(struct table *table, const struct column *column);

/* share.c: what each row is a share of. */
void want_shares(struct table *table);
void add_to_shares(struct table *table, const struct tc_record *record);
/* The field to draw a bar for, with its whole; `field` is 0 if there is none. */
struct share choose_share(const struct table *table);

/* fit.c: sets each column's `width`, from its `full_width`, so that they fit in `room`. */
void fit_columns(struct table *table, const struct column *shared, size_t room);

/* draw.c: `room` is 0 for lines of any length. */
void draw_table(struct table *table, size_t room, bool with_colour);

/* notes.c: adds to `note`, whose sentences each end in a blank, and writes it within `room`. */
void put_notes(struct table *table, struct tc_buf *note, size_t room, bool with_colour);
/* Breaks printable text at blanks into indented lines that fit `room`. Ends without a newline. */
void put_wrapped(struct tc_buf *out, struct tc_str text, size_t indent, size_t room);

/* export.c */
void write_csv(struct table *table);
void write_markdown(struct table *table);

#endif
