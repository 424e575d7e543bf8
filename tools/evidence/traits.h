/*
 * A record's traits are the words that it shares with many others: its name, layer, op, process and
 * so on. They are looked up together, so all that follows from them is worked out once.
 */
#ifndef TRAITS_H
#define TRAITS_H

#include "dictionary.h"

#define MAX_SLOTS 48
#define RECENT_TRAITS_BITS 12

/* Starts as { 0 }, but for the first five. */
struct traits {
	struct dictionary *dictionary;
	tc_field_set fields;
	tc_field_set span_fields;	/* more, for records without a kind; they get no words */
	uint8_t slot_of[TC_MAX_FIELDS]; /* a field's place among a span's words and numbers */
	size_t slot_count;		/* with slot 0, which no field has */

	struct tc_intern texts; /* of each set of traits */
	word *words;		/* by its number in `texts`, and then by slot */
	size_t capacity;
	uint32_t generation; /* how often they have been forgotten */
	uint32_t recent[1 << RECENT_TRAITS_BITS];
};

/* A number that stands for them, until forget_traits. */
uint32_t find_traits(struct traits *traits, const struct tc_record *record);

/* By slot, with 0 for a field that is no trait. MAX_SLOTS of them can be read. */
static inline const word *words_of_traits(const struct traits *traits, uint32_t number)
{
	return traits->words + number * traits->slot_count;
}

/* Frees them, and leaves the rest ready for more. */
void forget_traits(struct traits *traits);

#endif
