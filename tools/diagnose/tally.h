/* Sums of rows by a key: a family of names, say. */
#ifndef TALLY_H
#define TALLY_H

#include "job.h"

struct total {
	const char *key; /* may be NULL */
	double count, time;
	const struct row *longest; /* the row with the most time; it has the example */
	bool several;		   /* the rows have more than one real name */
};

/* Starts as { 0 }. */
struct tally {
	struct total *at;
	size_t count, capacity;
	struct tc_intern numbers;
};

/* Adds the row's count and time to the key's total. */
struct total *tally_row(struct tally *tally, const char *key, const struct row *row);
/* The key's total, which is made if need be. It is valid until the next key is added. */
struct total *total_of(struct tally *tally, const char *key);
/* All zero if the key is not there. */
struct total find_total(const struct tally *tally, const char *key);
/* The total with the most time; all zero if there is none with any. */
struct total costliest(const struct tally *tally);
void free_tally(struct tally *tally);

/* The key, which is a family; but the real name if the family has only one. */
const char *shown_name(struct total total);
/* A test for tc-where that picks the same names. */
const char *where_named(const char *field, struct total total);

/* It sorts the values, of which there must be some. */
double median_of(double *values, size_t count);

#endif
