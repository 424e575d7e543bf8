/*
 * --max-buckets. The buckets of time are as wide as asked, doubled until the records' extent fits.
 * With the setting `narrows`, they start narrower, and grow tenfold while the extent holds ten of
 * those. That width depends on the extent alone, and each wider bucket is a whole number of
 * narrower ones, so neither the order of the records nor their division into partials changes the
 * result.
 */
#ifndef TC_WIDEN_H
#define TC_WIDEN_H

#include "summary.h"

/* Makes room for these two times. True if the buckets grew, which numbers the groups afresh. */
bool tc_widen_to_fit(struct tc_summary *s, int64_t earliest, int64_t latest);
/* The group with this key, once its bucket is widened to the present width. */
uint32_t tc_widened_group(struct tc_summary *s, struct tc_str key);

#endif
