/* The table `records`, which gains a column for each new field. */
#ifndef RECORDS_H
#define RECORDS_H

#include "sql.h"

/* Starts as { 0 }. */
struct records {
	struct shell *shell;
	struct batch batch;
	struct tc_intern fields; /* numbered as their columns */
	struct tc_intern taken;	 /* the columns' names in lower case, as SQLite compares them */
	struct tc_buf columns;	 /* their names, quoted, with commas between */
	struct tc_str *values;	 /* of the current record, by column */
	size_t values_capacity;
	struct tc_buf key, name, scratch;
};

bool start_records(struct records *r, struct shell *shell);
void add_record(struct records *r, const struct tc_record *record);
void finish_records(struct records *r);

#endif
