/* What the files of tc-diff share. */
#ifndef DIFF_H
#define DIFF_H

#include "gate.h"

enum side { OLD, NEW, SIDES };

/* A summary's row, or a tree's call path, on both sides. Numbers are times 10^SCALE. */
struct row {
	tc_wide value[SIDES];
	bool exists[SIDES], has_value[SIDES];
};

struct weights {
	tc_wide self[SIDES], total[SIDES];
};

struct diff {
	struct gate gate;
	tc_wide least_shown; /* on a terminal, lighter nodes are only counted */
	uint64_t failures, not_shown;
	struct tc_tool tool;

	bool is_tree, only_failing, keys_were_given;
	tc_field metric, count, self, total, stack, unit;
	struct tc_buf unit_name; /* of all rows; empty if they have none */

	struct tc_list key_names;
	tc_field keys[TC_MAX_FIELDS];
	size_t key_count;
	tc_field_set key_bits;

	TC_MAP(struct row) rows; /* by identity */
	struct weights *weights; /* of a tree's rows */
	size_t weights_capacity;
	struct tc_buf identity, scratch;
};

/* row.c */
/* The number of the row whose identity is in diff->identity, made if it is new. */
uint32_t find_row(struct diff *diff);
/* Adds a field's value to `sum`, or rejects the record. */
bool add_field(struct diff *diff, const struct tc_record *record, tc_field field, tc_wide *sum);
/* Records that the row is on this side, with the record's metric. */
void add_to_row(struct diff *diff, struct row *row, enum side side, const struct tc_record *record);
/* Counts the row for the gate, and says whether to write it. */
bool judge_row(struct diff *diff, const struct row *row);
/* `key` comes with its punctuation. */
void put_value(struct tc_buf *out, const char *key, tc_wide value);
/* The members from `metric` on. */
void put_comparison(struct diff *diff, const struct row *row);
/* The numbers of all rows, to be freed. `compare` gets two of them, and the diff. */
uint32_t *sorted_rows(struct diff *diff, int (*compare)(const void *, const void *, void *));

/* summary.c */
bool choose_keys(struct diff *diff, const struct tc_record *first);
void add_summary_row(struct diff *diff, enum side side, const struct tc_record *record);
void write_summary(struct diff *diff);

/* tree.c */
void add_node(struct diff *diff, enum side side, const struct tc_record *record);
void write_tree(struct diff *diff);

#endif
