/* The evidence: rows that add up in any order, so that shards can be merged. */
#ifndef TABLE_H
#define TABLE_H

#include "tc.h"

/* A JSON value, by its number in the table. 0 is no value. */
typedef uint32_t word;

/* What a row is about. format.c names the keys of each. */
enum topic {
	PROCESS,
	FORK,
	LAYER,
	FUNCTION,
	ROOT,
	IO,
	PROCESS_IO,
	STEPS,
	STEP,
	STEP_PART,
	STATE,
	FRAME,
	TOPICS,
};

#define MAX_KEYS 5

struct key {
	uint32_t topic;
	word words[MAX_KEYS];
};

/* Something to add to a row. Only `count` and `time` are needed. */
struct entry {
	tc_wide count, time, usual;
	bool has_start;
	int64_t start;
	struct tc_str example; /* a real name from the family in the key, as JSON */
	bool several;	       /* the family has other names too */
	word thread;	       /* where to see the example */
	tc_wide longest;       /* the example's time: a row keeps the longest */
};

struct row {
	tc_wide count, time, usual, longest;
	int64_t start;
	word example, thread;
	bool has_start, several;
};

/* Starts as { 0 }. */
struct table {
	struct tc_intern words, keys;
	struct row *rows; /* by the key's number */
	size_t capacity;
	struct tc_buf text, family, json;
};

word word_of(struct table *table, struct tc_str json);
word number_word(struct table *table, int64_t number);
/* The family of a name that is given as JSON. */
word family_word(struct table *table, struct tc_str json);
struct tc_str text_of(const struct table *table, word value);

/* Gives the row's number. */
uint32_t table_add(struct table *table, const struct key *key, const struct entry *entry);
struct key key_of(const struct table *table, uint32_t row);
void table_free(struct table *table);

#endif
