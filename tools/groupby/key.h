/*
 * A group's key is its values as JSON, each followed by a newline, in a form where equal values
 * have equal bytes. A bucket is its start, and a bin its position.
 */
#ifndef KEY_H
#define KEY_H

#include "plan.h"

#define BINS 12

extern const char *const bin_names[BINS];

/* The position of the bin that an earlier summary's value names, or BINS. */
int64_t bin_named(struct tc_str value);

void put_canonical_slowly(struct tc_buf *buf, struct tc_str value);

/* 1.0 becomes 1, "\u0041" becomes "A", and an absent value null. */
static inline void put_canonical(struct tc_buf *buf, struct tc_str value)
{
	const char *const end = value.at + value.size;

	if (value.size && (*value.at == '"' ? tc_skip_plain(value.at + 1, end) == end - 1 :
					      tc_digit_run(value.at) == value.size))
		tc_commit(buf, tc_print_padded(tc_room(buf, value.size), value));
	else
		put_canonical_slowly(buf, value);
}

/* Appends the record's key, or rejects the record. */
bool put_key(struct tc_buf *buf, struct tc_tool *t, const struct plan *plan,
	     const struct tc_record *record);
/* Takes the first value off a key. */
struct tc_str take_key_part(struct tc_str *key);
/* Value by value: null, numbers, text, then the rest. `scratch` is two buffers. */
int compare_keys(struct tc_str a, struct tc_str b, struct tc_buf *scratch);

#endif
