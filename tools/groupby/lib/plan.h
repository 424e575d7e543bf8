/* What a run is to compute, worked out from its options. */
#ifndef TC_PLAN_H
#define TC_PLAN_H

#include "settings.h"
#include "table/lib/quantity.h"

#define TC_MAX_STATS 32
#define TC_MAX_BUCKETS 1000000 /* the most that one record may be spread over */

struct tc_key_plan {
	tc_field field;
	int64_t bucket_width; /* 0 unless it is cut into buckets of time */
	bool binned, by_folder, by_family;
	bool is_coarse; /* it has buckets, or one of the three above is set */
};

struct tc_column {
	tc_field field;
	bool is_time, is_statistic;
	bool is_spread; /* --spread shares it among buckets */
	bool has_percentiles;
	bool shown; /* else only rates or fractions need it */
};

struct tc_statistic {
	enum tc_statistic_type type;
	const char *name;
	int64_t millionths; /* of the values at or below a percentile */
};

struct tc_plan {
	const struct tc_settings *settings;
	struct tc_key_plan keys[TC_MAX_FIELDS];
	struct tc_column columns[TC_MAX_FIELDS];
	tc_field distinct[TC_MAX_FIELDS];
	struct tc_statistic stats[TC_MAX_STATS];
	uint32_t key_count, column_count, distinct_count, stat_count;
	uint32_t time_key;   /* the position of the key that --fill and --spread go by */
	int64_t asked_width; /* of that key's buckets, which may be narrower or wider by now */
	bool adds_weights;   /* a column is in the unit that its record names */
	bool only_sums;	     /* no other statistic is needed of any column */
	bool needs_intervals;
	tc_field event, unit, size;
	tc_field_set required; /* the fields that some record must have */
	tc_field_set having;   /* the fields of settings->having */
};

bool tc_plan_make(struct tc_plan *plan, struct tc_tool *t, const struct tc_settings *settings);
/* The position of a column, or TC_NONE. */
uint32_t tc_plan_column(const struct tc_plan *plan, const struct tc_tool *t, const char *name);
bool tc_plan_has_key(const struct tc_plan *plan, const struct tc_tool *t, const char *name);

#endif
