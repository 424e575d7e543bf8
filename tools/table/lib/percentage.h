/* An option that must be a percentage, since a bare 10 could mean ten times as well. */
#ifndef TC_PERCENTAGE_H
#define TC_PERCENTAGE_H

#include "tc.h"

/* Reads "10%" as billionths of the whole, and leaves them if `given` is NULL. The rest is misuse.
 */
bool tc_read_percentage(struct tc_tool *t, const char *option, const char *given,
			int64_t *billionths);

#endif
