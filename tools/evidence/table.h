/* The rows of one kind of evidence: keyed sums, each with an example of what it sums. */
#ifndef TABLE_H
#define TABLE_H

#include "dictionary.h"
#include "groupby/lib/sums.h"

#define MAX_KEYS 10

/* Keys that are left out of KEY are 0. */
struct key {
	word words[MAX_KEYS];
};

#define KEY(...) (&(struct key){ { __VA_ARGS__ } })

struct table_plan {
	const char *kind, *keys[MAX_KEYS];
};

/* A row's key holds only a family of names, so the row also names its longest entry. */
struct example {
	word name;
	word thread; /* the thread on which that entry ran */
	tc_wide longest;
	bool several;	  /* the family has other names too */
	bool is_shortest; /* keep the shortest entry instead; `longest` is then its time */
};

/* The part of a file within which some transfers lie. */
struct extent {
	tc_wide from, to;
	tc_wide threads,
		spanned; /* how many made them, and the sum of each one's `to` less `from` */
};

/* Something to add to a row, or a row's sum. Times are in nanoseconds, and none is negative. */
struct entry {
	int64_t count;
	tc_wide time, usual, wall;
	bool has_start;
	int64_t start; /* a row keeps the earliest */
	struct example example;
	tc_wide bytes;
	const struct extent *extent; /* or NULL */
};

struct table {
	const struct table_plan *plan;
	struct dictionary *dictionary;
	size_t key_count;
	/*
	 * If not 0, only so many of the rows that differ in just their last key are written. They
	 * are the first in order, so that they are whole after any merge.
	 */
	uint32_t most_alike;
	bool has_patterns; /* an example is not the longest entry's name, but what all names share
			    */
	struct tc_sums sums;
	struct example *examples; /* by row */
	struct start *starts;	  /* by row */
	tc_wide *bytes;		  /* by row */
	struct extent *extents;	  /* by row */
	size_t byte_capacity, extent_capacity;
	size_t capacity, start_capacity;
};

void table_init(struct table *table, const struct table_plan *plan, struct tc_tool *t,
		struct dictionary *dictionary);
void table_free(struct table *table);

/* Both give the row's number, for table_add_to. The row is made if need be. */
uint32_t table_row(struct table *table, const struct key *key);
uint32_t table_add(struct table *table, const struct key *key, const struct entry *entry);
void table_add_to(struct table *table, uint32_t row, const struct entry *entry);
/* Parts of table_add_to, for each call of a trace: a whole entry is slow to fill. */
void table_add_calls(struct table *table, uint32_t row, int64_t count, tc_wide time, tc_wide bytes);
void table_add_example(struct table *table, uint32_t row, const struct example *more);

/* False if the row's example is better, whatever this one's name and thread. */
bool may_be_example(const struct table *table, uint32_t row, const struct example *example);

struct key key_of(const struct table *table, uint32_t row);
struct entry sum_of(const struct table *table, uint32_t row);

#endif
