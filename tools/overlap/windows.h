/* Groups of windows, which may nest and overlap, and what they cover of an interval. */
#ifndef WINDOWS_H
#define WINDOWS_H

#include "maxtree.h"
#include "selftime/lib/interval.h"

struct window {
	struct tc_interval interval;
	uint32_t group;
	uint32_t name, copied; /* numbers that the caller gives to texts */
	size_t arrival;

	int64_t reach;	  /* the latest end among its group's windows up to this one */
	uint64_t covered; /* how much time they cover before its start */
};

/* Starts as { 0 }. */
struct windows {
	struct window *all; /* once indexed: by group, by start, longer first, as they arrived */
	size_t count, capacity;
	size_t *group_starts;
	int64_t *starts, *sorted_ends; /* each in order within a group */
	struct maxtree ends, lengths;
};

struct cover {
	int64_t time;
	const struct window *most; /* NULL if no window covers any of it */
	size_t index;		   /* of that window in its group */
};

/* Groups are numbered from 0, without gaps. */
void add_window(struct windows *windows, struct window window);
void index_windows(struct windows *windows, uint32_t group_count);
/*
 * Of the parts that single windows cover, the longest counts, or else the earliest; of the windows
 * that cover that part, the last in order, which is the innermost. An empty interval is an instant.
 */
struct cover find_cover(const struct windows *windows, uint32_t group, struct tc_interval interval);
/* The first start or end of a window after `time`, or INT64_MAX. */
int64_t next_edge(const struct windows *windows, uint32_t group, int64_t time);
void free_windows(struct windows *windows);

#endif
