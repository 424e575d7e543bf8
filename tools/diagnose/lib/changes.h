/* The difference between two critical paths, which says why one run is longer than another. */
#ifndef TC_CHANGES_H
#define TC_CHANGES_H

#include "rows.h"

struct tc_change {
	const char *name, *state;    /* the state may be NULL */
	struct tc_row before, after; /* the sums of its items in each run; either may be empty */
	double growth;		     /* negative if it has shrunk */
};

struct tc_changes {
	const struct tc_change **at;
	size_t count;
};

/*
 * Matches the items of two paths by their state and the family of their name. An item has a name, a
 * time, a count and the field `state`, as those of tc_path_items do. The largest growth is first.
 */
struct tc_changes tc_changes(struct tc_rows before, struct tc_rows after);
/* The largest growth, or else the largest fall, that is no wait; NULL if there is none. */
const struct tc_change *tc_largest_change(struct tc_changes changes, bool of_growth);
/* Whether it is time spent waiting for other work, or unknown time. Neither is ever a cause. */
bool tc_is_symptom(const struct tc_change *change);
/* "pread grew from 1.20 s to 2.41 s", "solve fell from 310 ms to 20.0 ms", and so on. */
const char *tc_change_phrase(const struct tc_change *change);

#endif
