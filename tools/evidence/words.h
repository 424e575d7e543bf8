/* JSON values as numbers, so that a span is small and a key is quick to find. */
#ifndef WORDS_H
#define WORDS_H

#include "tc.h"

/* 0 is no value. */
typedef uint32_t word;

/* Starts as { 0 }. */
struct words {
	struct tc_intern texts;
	word *families; /* by word; 0 if not known yet */
	size_t capacity;
	struct tc_buf text, family, json;
};

static inline word word_of(struct words *words, struct tc_str json)
{
	return json.size ? tc_intern(&words->texts, json) + 1 : 0;
}

/* Padded, and valid until the next new word. */
static inline struct tc_str text_of(const struct words *words, word value)
{
	return value ? tc_interned(&words->texts, value - 1) : TC_STR("");
}

word number_word(struct words *words, int64_t number);
/* Any text, as a JSON string. */
word string_word(struct words *words, struct tc_str text);
/* The members in the buffer, as an object. It frees the buffer. */
word object_word(struct words *words, struct tc_buf *members);
/* The name with # for each run of digits. */
word family_of(struct words *words, word name);
void words_free(struct words *words);

#endif
