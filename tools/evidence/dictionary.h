/* Numbers each JSON value, so that a span is small and a key is quick to find. */
#ifndef DICTIONARY_H
#define DICTIONARY_H

#include "tc.h"

/* A value's number in the dictionary. 0 stands for a missing value. */
typedef uint32_t word;

/* Starts as { 0 }. */
struct dictionary {
	struct tc_intern texts;
	word *families; /* by a name's word; 0 if not worked out yet */
	size_t capacity;
	struct tc_buf text, other_text, family, json;
};

static inline word word_of(struct dictionary *dictionary, struct tc_str json)
{
	return json.size ? tc_intern(&dictionary->texts, json) + 1 : 0;
}

/* Padded, and valid until the next new word. */
static inline struct tc_str text_of(const struct dictionary *dictionary, word value)
{
	return value ? tc_interned(&dictionary->texts, value - 1) : TC_STR("");
}

word number_word(struct dictionary *dictionary, int64_t number);
/* Any text, as a JSON string. */
word string_word(struct dictionary *dictionary, struct tc_str text);
/* The members in the buffer, as an object. It frees the buffer. */
word object_word(struct dictionary *dictionary, struct tc_buf *members);
/* The name with # for each run of digits. */
word family_of(struct dictionary *dictionary, word name);
/* Of two names of one family, with # only for the numbers that differ. */
word common_word(struct dictionary *dictionary, word a, word b);
void dictionary_free(struct dictionary *dictionary);

#endif
