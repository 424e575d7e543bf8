/* What the files about app launches share. */
#ifndef LAUNCH_H
#define LAUNCH_H

#include "diagnose/lib/launches.h"
#include "rule.h"

/*
 * An item is what a launch finding is about: the main thread's time in one state within one slice.
 * It includes nested slices that are too small to be items themselves. An item without a slice has
 * all the time in its state that no other item has.
 */
struct item {
	const struct tc_series *series;
	const char *state;
	const char *family;	  /* of the slice; NULL without one */
	struct tc_rows parts;	  /* those of the series' mean parts that the item is made of */
	double time;		  /* in the mean launch */
	struct tc_texts siblings; /* the families of all items of this state */
};

struct items {
	const struct item **at;
	size_t count;
};

/* The items that take at least `least`; and the one of them that has this part, or NULL. */
struct items find_items(const struct tc_series *series, double least);
const struct item *item_with(const struct tc_series *series, const struct tc_row *part,
			     double least);
/* The names of the slices that a part is in, outermost first; and their families. */
struct tc_texts slices_of(const struct tc_row *part);
struct tc_texts families_of(const struct tc_row *part);
/* Frees the cache behind those two. A rule calls it when it is done with launches. */
void forget_stacks(void);
/* The depth, from 1, of the part's innermost slice of that family; 0 if it has none. */
size_t depth_of(const char *family, const struct tc_row *part);
/* What to call the item's slice, or NULL. */
const char *slice_name(const struct item *item);

/* Adds the fields, details and advice, and claims as much of the item as the finding costs. */
void blame_item(struct finding *finding, const struct item *item);
/* The fields that say which launches a finding is about. */
void name_series(struct finding *finding, const struct tc_series *series);
/* The least time that an item of this series needs to be a finding. */
double least_item(const struct diagnosis *d, const struct tc_series *series);
/* The time in the mean launch that the traces do not show. */
double unknown_time(const struct tc_series *series);

/* "sleeps", and "in the slice inflate". */
const char *what_it_does(const char *state);
const char *where_it_is(const struct item *item);
/* The distinct `wait` objects of the item's parts, each as a row with those parts' time. */
struct tc_rows waits_of(const struct item *item);
/* Adds the details and the advice. */
void explain_item(struct finding *finding, const struct item *item);
/* `holder` is the thread that the item mostly waits for, or NULL. */
const char *advice_on(const struct item *item, const char *holder);

/* Tests for tc-where, which fit both the records of tc-waits and the rows of evidence. */
const char *where_series(const struct tc_series *series);
const char *where_item(const struct item *item);
const char *item_command(struct diagnosis *d, const struct item *item);

/*
 * The names under which iowait and jank list their time in `functions`, and a launch's finding
 * lists the same time in `covers`.
 */
const char *as_io_waits(const char *comm);
const char *as_late_frames(const struct tc_row *frames);

#endif
