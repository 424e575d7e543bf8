/* Numbers the names of records' members, quickly where records resemble each other. */
#ifndef TC_MEMBER_NAMES_H
#define TC_MEMBER_NAMES_H

#include "record.h"

#define TC_RECENT_KEY_BITS 8

/* Starts as { 0 }. */
struct tc_member_names {
	struct tc_intern all;
	/* Short keys, as they are spelt, that were met lately. */
	struct tc_recent_key {
		uint64_t words[2];
		uint32_t number;
	} recent[1 << TC_RECENT_KEY_BITS];
};

uint32_t tc_intern_key(struct tc_intern *names, struct tc_str key);

/* The number in `all` of the name of that member. A new name gets the next. */
static inline uint32_t tc_number_name(struct tc_member_names *names, const struct tc_record *record,
				      uint32_t member)
{
	const struct tc_str key = tc_member_key(record, member);
	const size_t size = key.size - 1; /* the closing quote stays, so that no words are all 0 */

	if (size > 16)
		return tc_intern_key(&names->all, key);
	const uint64_t low = tc_load64(key.at + 1) << (64 - 8 * TC_MIN(size, 8));
	const uint64_t high = size > 8 ? tc_load64(key.at + 9) << (128 - 8 * size) : 0;
	struct tc_recent_key *const recent =
		&names->recent[(low ^ low >> 32 ^ high) * 0x9e3779b97f4a7c15 >>
			       (64 - TC_RECENT_KEY_BITS)];

	if (recent->words[0] != low || recent->words[1] != high)
		*recent = (struct tc_recent_key){ { low, high }, tc_intern_key(&names->all, key) };
	return recent->number;
}

#endif
