/* Numbers each JSON value, so that a span is small and a key is quick to find. */
#ifndef DICTIONARY_H
#define DICTIONARY_H

#include "groupby/lib/ends.h"
#include "parsers/lib/calls.h"
#include "tc.h"

/* A value's number in the dictionary. 0 stands for a missing value. */
typedef uint32_t word;

#define SMALL_COUNTS 256
#define RECENT_WORD_BITS 10

/* What has been worked out from a word. Each member is 0 until it is asked for. */
struct meaning {
	word family;
	bool has_records;  /* it is a process that process_of has given */
	bool is_in_family; /* it is a path that add_to_family has had */
	bool is_looked_up; /* among the calls */
	const struct tc_call *call;
};

/* Starts as { 0 }. */
struct dictionary {
	struct tc_intern texts;
	struct meaning *meanings; /* by word */
	size_t capacity;
	word counts[SMALL_COUNTS]; /* 0 until count_word is asked for it */
	word recent[1 << RECENT_WORD_BITS];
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

/* word_of for a record's field, quick as records repeat their words. */
static inline word field_word(struct dictionary *dictionary, const struct tc_record *record,
			      tc_field field)
{
	const struct tc_str value = tc_get(record, field);

	if (!value.size)
		return 0;
	word *const recent =
		&dictionary->recent[hash_of_ends(value) * ODD >> (64 - RECENT_WORD_BITS)];

	if (!tc_equal_padded(value, text_of(dictionary, *recent)))
		*recent = word_of(dictionary, value);
	return *recent;
}

word number_word(struct dictionary *dictionary, int64_t number);

/* number_word, but quick for a small number. */
static inline word count_word(struct dictionary *dictionary, uint32_t count)
{
	if (count >= SMALL_COUNTS)
		return number_word(dictionary, count);
	if (!dictionary->counts[count])
		dictionary->counts[count] = number_word(dictionary, count);
	return dictionary->counts[count];
}

/* Any text, as a JSON string. */
word string_word(struct dictionary *dictionary, struct tc_str text);
/* The members in the buffer, as an object. It frees the buffer. */
word object_word(struct dictionary *dictionary, struct tc_buf *members);

static inline struct meaning *meaning_of(struct dictionary *dictionary, word value)
{
	TC_GROW(dictionary->meanings, dictionary->capacity, value + (size_t)1);
	return &dictionary->meanings[value];
}

word make_family(struct dictionary *dictionary, word name);

/* The name with # for each run of digits. */
static inline word family_of(struct dictionary *dictionary, word name)
{
	struct meaning *const meaning = meaning_of(dictionary, name);

	if (TC_UNLIKELY(!meaning->family && name))
		meaning->family = make_family(dictionary, name);
	return meaning->family;
}

/* The I/O call of that name, or NULL. */
static inline const struct tc_call *call_of(struct dictionary *dictionary, word name)
{
	struct meaning *const meaning = meaning_of(dictionary, name);

	if (TC_UNLIKELY(!meaning->is_looked_up))
		meaning->call = tc_call_named(tc_unquoted(text_of(dictionary, name)));
	meaning->is_looked_up = true;
	return meaning->call;
}

/* Of two names of one family, with # only for the numbers that differ. */
word common_word(struct dictionary *dictionary, word a, word b);
void dictionary_free(struct dictionary *dictionary);

#endif
