/* Reads the files of a results folder as rows. */
#ifndef RESULTS_H
#define RESULTS_H

#include "quantity.h"
#include "tc.h"

enum text {
	KIND,
	EVENT,
	UNIT,
	CAT,
	PARENT_CAT,
	NAME,
	OP,
	FILE_NAME,
	SOURCE,
	HOST,
	PID,
	RANK,
	RULE,
	MESSAGE,
	ADVICE,
	COMMAND,
	TITLE,
	WHERE,
	TEXTS
};

enum number {
	COUNT,
	DUR_SUM,
	SELF_TIME_SUM,
	VALUE_SUM,
	SIZE_SUM,
	DUR_MEAN,
	DUR_P99,
	DUR_MAX,
	BUSY_TIME,
	BANDWIDTH,
	BANDWIDTH_WALL,
	SELF,
	TOTAL,
	SHARE,
	COST,
	FILES,
	WALL_TIME,
	BUCKET,
	NUMBERS
};

/* A record of any of the files. A missing text is 0, the empty one; a missing number is NAN. */
struct row {
	uint32_t text[TEXTS]; /* see text_of */
	double number[NUMBERS];
	uint32_t basis; /* only rows of one basis may be added or compared */
	double weight;	/* self time, time, a sample's value, or a count of events */
	size_t position;
	int64_t ts;
	bool has_ts, has_parent;
};

struct rows {
	struct row *at;
	size_t count, capacity;
};

struct results {
	struct tc_tool *tool;
	const char *folder;
	tc_field text_fields[TEXTS], number_fields[NUMBERS];
	struct tc_intern texts, bases;
	struct tc_buf path, scratch;
	size_t position;
};

void start_results(struct results *r, struct tc_tool *t, const char *folder);
void free_results(struct results *r);

/* The path of NAME.ndjson, valid until the next call. */
const char *path_of(struct results *r, const char *name);
bool has_result(struct results *r, const char *name);
/* Starts on NAME.ndjson, which must then be read to its end. False if there is no such file. */
bool open_result(struct results *r, const char *name);
bool next_row(struct results *r, struct row *row);
/* All of NAME.ndjson; nothing if there is no such file. The caller frees `at`. */
struct rows read_rows(struct results *r, const char *name);
/* Adds each M of a file tree-M.ndjson, in order. */
void list_trees(struct results *r, struct tc_list *measures);

void add_row(struct rows *rows, const struct row *row);
/* By basis, then the heaviest first, then as they came. */
void rank_rows(struct rows *rows);
/* The end of the ranked rows that have the basis of `first`. */
const struct row *end_of_basis(const struct rows *rows, const struct row *first);
double total_weight(const struct row *first, const struct row *end);

/* Valid until the next row is read. */
struct tc_str text_of(const struct results *r, uint32_t text);
/* TC_SPAN if the row has no kind. */
enum tc_kind kind_of(const struct results *r, const struct row *row);
struct tc_measure measure_of_weight(const struct results *r, const struct row *row);
struct tc_measure measure_of_number(const struct results *r, const struct row *row,
				    enum number number);

#endif
