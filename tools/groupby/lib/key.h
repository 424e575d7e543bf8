/*
 * A group's key is its values as JSON, each followed by a newline, in a form where equal values
 * have equal bytes. A bucket is written as its start, and a bin as its position.
 */
#ifndef TC_KEY_H
#define TC_KEY_H

#include "tc.h"

#define TC_BINS 12

extern const char *const tc_bin_names[TC_BINS];

/* The position of the bin that an earlier summary's value names, or TC_BINS. */
int64_t tc_bin_named(struct tc_str value);

/* Where the bucket around `time` begins, which may be before the earliest time there is. */
static inline tc_wide tc_bucket_start(int64_t time, int64_t width)
{
	const int64_t past = time % width;

	return (tc_wide)time - (past < 0 ? past + width : past);
}

void tc_put_canonical_slowly(struct tc_buf *buf, struct tc_str value);

/* 1.0 becomes 1, "\u0041" becomes "A", and an absent value null. */
static inline void tc_put_canonical(struct tc_buf *buf, struct tc_str value)
{
	const char *const end = value.at + value.size;

	if (value.size && (*value.at == '"' ? tc_skip_plain(value.at + 1, end) == end - 1 :
					      tc_digit_run(value.at) >= value.size))
		tc_commit(buf, tc_print_padded(tc_room(buf, value.size), value));
	else
		tc_put_canonical_slowly(buf, value);
}

/* Takes the first value off a key. */
struct tc_str tc_take_key_value(struct tc_str *key);
struct tc_str tc_key_value(struct tc_str key, uint32_t position);
/* Sets `to` to `key`, with the bucket at `position` replaced by the one that begins at `start`. */
void tc_move_to_bucket(struct tc_buf *to, struct tc_str key, uint32_t position, int64_t start);
/* Value by value: null, numbers, text, then the rest. `scratch` is two buffers. */
int tc_compare_keys(struct tc_str a, struct tc_str b, struct tc_buf *scratch);

#endif
