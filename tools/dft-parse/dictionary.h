/* Opaque keys, such as a tracer's hashes, to JSON values. The latest definition wins. */
#ifndef DICTIONARY_H
#define DICTIONARY_H

#include "intern.h"

/* Starts as { 0 }. */
struct dictionary {
	TC_MAP(struct definition) definitions;
	struct tc_intern values;
	uint32_t latest; /* the last key found, which the next event mostly has too */
	uint32_t file;	 /* counts the calls of dictionary_next_file */
};

/* Does nothing if either is empty. */
void dictionary_set(struct dictionary *dictionary, struct tc_str key, struct tc_str value);
/* What the current file has defined, or empty. Keys and values are padded. */
struct tc_str dictionary_get(struct dictionary *dictionary, struct tc_str key);
/* The same, for any file. */
struct tc_str dictionary_get_old(const struct dictionary *dictionary, struct tc_str key);
void dictionary_next_file(struct dictionary *dictionary);
/* Leaves it empty and usable. */
void dictionary_free(struct dictionary *dictionary);

#endif
