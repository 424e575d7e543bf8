/* The command line, declared as a table that also makes --help. */
#ifndef TC_OPTIONS_H
#define TC_OPTIONS_H

#include "buf.h"

struct tc_tool;

/* Owns its strings. Starts as { 0 }; tc_close frees those that options filled. */
struct tc_list {
	char **items;
	size_t count, capacity;
};

void tc_list_add(struct tc_list *list, struct tc_str item);
bool tc_list_has(const struct tc_list *list, const char *item);
void tc_list_free(struct tc_list *list);

/* Each with the type that an option's `target` points to. */
enum tc_option_type {
	TC_FLAG,     /* bool */
	TC_TEXT,     /* const char * */
	TC_INTEGER,  /* int64_t, 0 or more */
	TC_DURATION, /* int64_t, nanoseconds */
	TC_SIZE,     /* int64_t, bytes */
	TC_CHOICE,   /* int32_t: the position among the `argument`'s words, as in "csv|table" */
	TC_LIST,     /* struct tc_list; split at commas, and may be repeated */
	TC_REPEATED, /* struct tc_list; each value whole */
};

struct tc_option {
	const char *name;
	char letter; /* or 0 */
	enum tc_option_type type;
	void *target;
	const char *argument; /* its name in --help; NULL for a flag */
	const char *help;
};

/* For tc_open and tc_close. */
bool tc_read_options(struct tc_tool *t, int argc, char **argv);
void tc_free_options(struct tc_tool *t);

#endif
