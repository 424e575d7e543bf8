/*
 * Percentiles for all groups and columns. Buckets are fixed and less than 1% wide. Only those in
 * use exist, and each stands for its least value, so a percentile is a value that occurred.
 */
#ifndef HISTOGRAM_H
#define HISTOGRAM_H

#include "moments.h"

struct bucket {
	tc_wide least;
	int64_t count;
	uint32_t group, column;
};

/* Starts as { 0 }. */
struct histogram {
	struct bucket *buckets;
	size_t count, capacity;
	struct slot *slots; /* a hash table that finds them, at most half full */
	size_t slot_count;
};

/* False if a count overflows. */
bool histogram_add(struct histogram *histogram, struct bucket more);
/* After the last histogram_add, and before histogram_value. */
void histogram_sort(struct histogram *histogram);
/* Near the value of that rank, counted from 1. */
tc_wide histogram_value(const struct histogram *histogram, uint32_t group, uint32_t column,
			int64_t rank);
void histogram_free(struct histogram *histogram);

#endif
