/* A call's arguments, as strace prints them. */
#ifndef ARGUMENTS_H
#define ARGUMENTS_H

#include "line.h"

#define WORKING_FOLDER (-100) /* AT_FDCWD */

/* A descriptor, and the file that -y names after it. */
struct mention {
	int64_t fd; /* or UNKNOWN */
	struct tc_str file;
};

/* Passes over `count` arguments and their commas. */
void skip_arguments(struct tc_str *rest, size_t count);
/* The same, quicker, for arguments that hold no comma. */
void skip_plain_arguments(struct tc_str *rest, size_t count);
/* Cuts off the last argument, which must hold no comma. */
struct tc_str cut_last_argument(struct tc_str *args);
/* The number that starts the text, or UNKNOWN. */
int64_t number_in(struct tc_str text);

struct mention take_descriptor(struct tc_str *rest);
/* The file in "<file>", if `rest` starts with one. */
struct tc_str take_file(struct tc_str *rest);
/* The inside of a string in quotes. Empty if there is none, as for NULL or an address. */
struct tc_str take_string(struct tc_str *rest);

/* Whether flags that start the text have this one: by name, or as a bit under -X raw. */
bool has_flag(struct tc_str text, struct tc_str name, int64_t bit);

struct constant {
	const char *name;
	int64_t value;
};

/*
 * The value of the constants, joined by |, that start the text: by number under -X raw and verbose,
 * or else by the names of a list that ends in { 0 }. UNKNOWN if it has none of those.
 */
int64_t constant_in(struct tc_str text, const struct constant *names);

/* Takes the "fd=" that -N puts before an argument. */
bool take_argument_name(struct tc_str *rest);
/* The arguments without those names, built in `scratch`. */
struct tc_str without_names(struct tc_str args, struct tc_buf *scratch);

/* The bytes that the text stands for. With escapes to undo, they are built in `scratch`. */
struct tc_str unescaped(struct tc_str text, struct tc_buf *scratch);
/* A file as -y spells it, from what -y or -yy printed. It may be built in `scratch`. */
struct tc_str plain_file(struct tc_str file, struct tc_buf *scratch);

/* The text after the key; empty if the key is not there. */
static inline struct tc_str after_key(struct tc_str text, const char *key)
{
	const char *const found = find(text, tc_str_of(key));

	return found ? tc_between(found + strlen(key), end_of(text)) : first(text, 0);
}

#endif
