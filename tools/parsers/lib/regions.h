/* Sorts events by which files hold them, as the regions of a Venn diagram do. */
#ifndef TC_REGIONS_H
#define TC_REGIONS_H

#include "ledger.h"

/* The events that are in `file`, in the files of the region `rest`, and in no other. */
struct tc_region {
	uint32_t file, rest; /* `file` comes after those of `rest`, which may be TC_NONE */
	uint64_t events;
	bool has_streak; /* some of them follow each other in a row that is too long for chance */
};

typedef TC_MAP(struct tc_region) tc_regions;

/* NOLINTBEGIN(bugprone-macro-parentheses): a new name cannot have them */
/* Declares `link`, whose `file` is each of the region's files in turn. */
#define TC_FOR_HOLDERS(link, regions, number)                                                      \
	for (const struct tc_region *link = &(regions)->values[number]; link;                      \
	     link = link->rest == TC_NONE ? NULL : &(regions)->values[link->rest])
/* NOLINTEND(bugprone-macro-parentheses) */

/* A file that has no thread in common with another, at the same time, is in no region. */
void tc_find_regions(tc_regions *regions, const struct tc_accounts *accounts, int64_t memory);

#endif
