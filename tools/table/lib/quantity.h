/* What a field's name says about its values, and how to print such values for people. */
#ifndef TC_QUANTITY_H
#define TC_QUANTITY_H

#include "number.h"

enum tc_quantity {
	TC_HOLDS_UNKNOWN, /* an id, or a value in the trace's own units */
	TC_HOLDS_COUNT,
	TC_HOLDS_TIME,	  /* a length of time, in microseconds */
	TC_HOLDS_INSTANT, /* a point in time, in microseconds */
	TC_HOLDS_BYTES,
	TC_HOLDS_BYTES_PER_SECOND,
	TC_HOLDS_CALLS_PER_SECOND,
	TC_HOLDS_FRACTION,
	TC_HOLDS_CHANGE, /* a diff's growth, as a fraction */
	TC_HOLDS_UNIT,	 /* whatever the record's `unit` names */
	TC_HOLDS_METRIC, /* whatever the field that the record's `metric` names holds */
};

/* A statistic, such as dur_sum_max, holds what its field holds. */
enum tc_quantity tc_quantity_of(struct tc_str field);
/*
 * Whether the field is a time that these tools write, or a statistic of one: a whole number of
 * nanoseconds. A user's own NAME_time is a time too, but may have finer decimals.
 */
bool tc_is_own_time(struct tc_str field);

enum tc_statistic_type {
	TC_STAT_SUM,
	TC_STAT_MIN,
	TC_STAT_MAX,
	TC_STAT_MEAN,
	TC_STAT_STD,
	TC_STAT_PERCENTILE
};
/* What --stats calls them, and so the suffixes of their columns. A percentile is p and a number. */
extern const char *const tc_statistic_names[TC_STAT_PERCENTILE];
/* Takes "_sum", "_p99" or the like off the end of `field`, and gives "sum"; empty if none. */
struct tc_str tc_take_statistic(struct tc_str *field);
/* Whether the name has such a suffix, or is that of a count of distinct values. */
bool tc_is_statistic(struct tc_str field);

/* A row's main measure, to compare or to show shares of, is the first of these that it has. */
extern const char *const tc_main_measures[6];

/* How to read a field's values in one record. */
struct tc_measure {
	enum tc_quantity quantity; /* never TC_HOLDS_UNIT or TC_HOLDS_METRIC */
	int64_t ns;		   /* for a time or an instant, the nanoseconds in 1; else 0 */
};

/* `unit` and `metric` are the record's, and may be empty. */
struct tc_measure tc_measure_of(enum tc_quantity quantity, struct tc_str unit,
				struct tc_str metric);

/* "1.25 ms", "340 KiB/s", "12.5%" or "1,234": three digits, but all of a count's whole part. */
void tc_put_measured(struct tc_buf *buf, double number, struct tc_measure measure);
/* "1.25 ms", "340 KiB" */
void tc_put_human_time(struct tc_buf *buf, double ns);
void tc_put_human_size(struct tc_buf *buf, double bytes);
/* "1,234,567" */
void tc_put_count(struct tc_buf *buf, uint64_t count);
/* "12.5%" for 0.125, and "<0.1%" for what would round to nothing. */
void tc_put_percent(struct tc_buf *buf, double fraction);

/* The power of ten of nanoseconds in a record's `unit` ("us", "seconds"); -1 if it is no time. */
int32_t tc_time_unit_scale(struct tc_str unit);

#endif
