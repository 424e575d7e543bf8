/* Numbers of any length, compared digit by digit. */
#ifndef DECIMAL_H
#define DECIMAL_H

#include "tc.h"

/* sign * 0.DIGITS * 10^exponent. The digits are part of the text, and may have a point in them. */
struct decimal {
	struct tc_str digits;
	int64_t exponent;
	int32_t sign;
};

/* Whether all of `text` is a number such as "-1.5" or "2e-3". */
bool read_decimal(struct tc_str text, struct decimal *number);
int compare_decimals(const struct decimal *a, const struct decimal *b);

#endif
