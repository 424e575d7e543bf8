/* What a field's name says about its values, and how people like to read them. */
#ifndef UNITS_H
#define UNITS_H

#include "tc.h"

enum unit {
	VERBATIM, /* an id, or something unknown */
	COUNT,
	TIME,
	INSTANT,
	BYTES,
	BYTES_PER_SECOND,
	PER_SECOND,
	FRACTION,
	CHANGE,
	BY_UNIT,   /* the record's `unit` tells */
	BY_METRIC, /* the record's `metric` tells */
};

struct format {
	enum unit unit;
	double ns;	  /* in one of a TIME's units */
	bool with_sign;	  /* for differences */
	int32_t decimals; /* of an INSTANT's seconds */
};

/* Takes "_sum", "_p99" or the like off the end of `name`, and gives "sum"; empty if none. */
struct tc_str take_statistic(struct tc_str *name);
enum unit unit_of_field(struct tc_str name);
/* Settles BY_UNIT and BY_METRIC by a record's `unit` and `metric`, which may be empty. */
struct format format_for(enum unit unit, struct tc_str record_unit, struct tc_str metric);
/* How many decimals a time takes when it is written in seconds. */
int32_t decimals_of_instant(struct tc_str value);
/* False, with nothing written, if the value is not a number or is best shown as it is. */
bool put_quantity(struct tc_buf *buf, struct tc_str value, struct format format);
/* "1,234,567" */
void put_count(struct tc_buf *buf, uint64_t count);
void put_percent(struct tc_buf *buf, double fraction);

#endif
