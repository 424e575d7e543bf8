/* The command line, declared as a table that also makes --help. */
#ifndef TC_OPTIONS_H
#define TC_OPTIONS_H

#include "buf.h"

/* Each with the type that an option's `target` points to. */
enum tc_option_type {
	TC_FLAG,     /* bool */
	TC_TEXT,     /* const char * */
	TC_INTEGER,  /* int64_t, 0 or more */
	TC_DURATION, /* int64_t, nanoseconds */
	TC_EDGE,     /* struct tc_edge */
	TC_SIZE,     /* int64_t, bytes */
	TC_FRACTION, /* double, 0 or more: "0.05" or "5%" */
	TC_FACTOR,   /* the same, 1 or more */
	TC_CHOICE,   /* int32_t: the position among the `argument`'s words, as in "csv|table" */
	TC_LIST,     /* struct tc_list; split at commas, and may be repeated */
	TC_REPEATED, /* struct tc_list; each value whole */
};

/* One end of a window of time. */
struct tc_edge {
	int64_t ns;
	bool is_given;
	bool is_relative; /* to the start of the trace, as in +2s */
};

struct tc_option {
	const char *name;
	char letter; /* or 0 */
	enum tc_option_type type;
	void *target;
	const char *argument; /* its name in --help; NULL for a flag */
	const char *help;
};

/* Every table of options ends with { 0 }. */
void tc_put_option_help(struct tc_buf *out, const struct tc_option *options);
/* Sets the targets from `words`, which end with NULL. Those that are no options go to `others`. */
bool tc_read_options(const struct tc_option *options, char *const *words, struct tc_list *others,
		     struct tc_buf *problem);
/* Frees the lists that were filled. */
void tc_free_options(const struct tc_option *options);

#endif
