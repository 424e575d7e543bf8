/*
 * --max-buckets. The buckets of time are as wide as asked, doubled until the records' extent fits.
 * That width depends on the extent alone, and each wider bucket is a whole number of narrower ones,
 * so neither the order of the records nor their division into partials changes the result.
 */
#ifndef WIDEN_H
#define WIDEN_H

#include "summary.h"

/* Makes room for these two times. True if the buckets grew, which numbers the groups afresh. */
bool widen_to_fit(struct summary *s, int64_t earliest, int64_t latest);
/* The group with this key, once its bucket is replaced by the one around it of the present width.
 */
uint32_t widened_group(struct summary *s, struct tc_str key);

#endif
