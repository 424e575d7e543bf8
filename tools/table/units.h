/* A value as a cell: in the unit that suits its column. */
#ifndef UNITS_H
#define UNITS_H

#include "table/lib/quantity.h"
#include "tc.h"

struct format {
	enum tc_quantity quantity; /* TC_HOLDS_UNKNOWN shows values as they are */
	bool with_sign;		   /* for differences */
	int32_t decimals;	   /* of an instant's seconds */
};

struct format format_of_field(struct tc_str name);
/* How many decimals a time takes when it is written in seconds. */
int32_t decimals_of_instant(struct tc_str value);
/*
 * `unit` and `metric` are the row's, and may be empty. False, with nothing written, if the value is
 * not a number or is best shown as it is.
 */
bool put_quantity(struct tc_buf *buf, struct tc_str value, struct format format, struct tc_str unit,
		  struct tc_str metric);

#endif
