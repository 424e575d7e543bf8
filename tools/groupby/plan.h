/* What a run is to compute, worked out from its options. */
#ifndef PLAN_H
#define PLAN_H

#include "settings.h"

#define MAX_STATS 32
#define MAX_BUCKETS 1000000 /* that one record may be spread over */

struct key {
	tc_field field;
	int64_t bucket_width; /* 0 unless it is cut into buckets of time */
	bool binned, by_folder, by_family;
	bool is_coarse; /* in any of these four ways */
};

struct column {
	tc_field field;
	bool is_time, is_statistic;
	bool is_spread; /* --spread shares it among buckets */
	bool has_percentiles;
	bool shown; /* else only rates or fractions need it */
};

struct statistic {
	enum { SUM, MIN, MAX, MEAN, STD, PERCENTILE } type;
	const char *name;
	int64_t millionths; /* of the values at or below a percentile */
};

struct plan {
	const struct settings *settings;
	struct key keys[TC_MAX_FIELDS];
	struct column columns[TC_MAX_FIELDS];
	tc_field distinct[TC_MAX_FIELDS];
	struct statistic stats[MAX_STATS];
	uint32_t key_count, column_count, distinct_count, stat_count;
	uint32_t time_key; /* the position of the key that --fill and --spread go by */
	tc_field unit, size;
	uint64_t required; /* a TC_BIT for each field that some record must have */
	uint64_t having;   /* and for each in settings->having */
};

bool plan_make(struct plan *plan, struct tc_tool *t, const struct settings *settings);
/* The position of a column, or TC_NONE. */
uint32_t plan_column(const struct plan *plan, const struct tc_tool *t, const char *name);
bool plan_has_key(const struct plan *plan, const struct tc_tool *t, const char *name);

#endif
