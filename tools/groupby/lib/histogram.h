/*
 * Percentiles for all groups and columns. Buckets are fixed and less than 1% wide. Only those in
 * use exist, and each stands for its least value, so a percentile is a value that occurred.
 */
#ifndef TC_HISTOGRAM_H
#define TC_HISTOGRAM_H

#include "moments.h"

struct tc_bucket {
	tc_wide least;
	int64_t count;
	uint32_t group;
	uint16_t column;
	uint16_t position; /* the bucket's index on the fixed scale */
};

/* Starts as { 0 }. */
struct tc_histogram {
	struct tc_bucket *buckets;
	size_t count, capacity;
	uint32_t *slots; /* a hash table of their numbers, from 1 */
	uint32_t shift;	 /* leaves as many bits of a hash as the slots need */
};

/* Adds a value 1 or more times. False if a count overflows. */
bool tc_histogram_add(struct tc_histogram *histogram, uint32_t group, uint32_t column,
		      tc_wide value, int64_t count);
/* After the last tc_histogram_add. The buckets are then in order. */
void tc_histogram_sort(struct tc_histogram *histogram);
/* Near the value of that rank, counted from 1. */
tc_wide tc_histogram_value(const struct tc_histogram *histogram, uint32_t group, uint32_t column,
			   int64_t rank);
void tc_histogram_free(struct tc_histogram *histogram);

#endif
