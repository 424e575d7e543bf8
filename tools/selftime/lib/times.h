/* Prints a time that mostly leaves as it came. */
#ifndef TC_TIMES_H
#define TC_TIMES_H

#include "number.h"

/* Writes `ns`, which `value` was read as. Whole microseconds are copied rather than printed. */
static inline char *tc_print_time_from(char *to, struct tc_str value, int64_t ns)
{
	if (value.size - 1 < 20 && tc_digit_run(value.at) == value.size)
		return tc_print_padded(to, value);
	return tc_print_time(to, ns);
}

#endif
