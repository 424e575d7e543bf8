/* Finds the group that a record belongs to. */
#ifndef FINDER_H
#define FINDER_H

#include "groupby/lib/summary.h"

/* A key's bucket, bin, folder or family. It is cached, as the next record mostly has the same. */
struct coarse_value {
	struct tc_buf json;
	struct tc_buf original; /* for a family or a folder */
	int64_t bucket;
};

struct finder {
	struct tc_summary *summary;
	struct coarse_value coarse[TC_MAX_FIELDS]; /* by the key's position */
	struct shortcut *shortcuts;
	struct tc_buf key, text;
};

void finder_init(struct finder *finder, struct tc_summary *summary);
void finder_free(struct finder *finder);

/* TC_NONE if the record is rejected. `calls` is negative unless it is an aggregate. */
uint32_t find_group(struct finder *finder, const struct tc_record *record, int64_t calls);

#endif
