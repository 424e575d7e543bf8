#include "payload.h"

/* A tag is one byte: the slot, plus one of these. Four bytes of value follow it. */
enum { WORD = 0, NUMBER = MAX_SLOTS };

/* Stands for a number that needs more than four bytes. Its eight bytes follow. */
#define LONG_NUMBER UINT32_MAX

static inline char *print_tagged(char *to, int tag, uint32_t value)
{
	*to = (char)tag;
	memcpy(to + 1, &value, sizeof(value));
	return to + 1 + sizeof(value);
}

static inline char *print_number(char *to, uint8_t slot, int64_t number)
{
	if ((uint64_t)number < LONG_NUMBER)
		return print_tagged(to, slot + NUMBER, (uint32_t)number);
	to = print_tagged(to, slot + NUMBER, LONG_NUMBER);
	tc_store64(to, (uint64_t)number);
	return to + sizeof(number);
}

void put_payload(struct reading *r, struct tc_buf *buf, const struct tc_record *record,
		 uint32_t traits)
{
	const uint8_t *const slot_of = r->traits.slot_of;
	char *to =
		tc_print(tc_room(buf, MAX_SLOTS * (2 * (1 + sizeof(uint32_t)) + sizeof(int64_t))),
			 TC_BYTES(traits));
	int64_t number;

	for (tc_field_set rest = record->layout->fields & r->as_varied_word; rest;) {
		const tc_field field = tc_pop_field(&rest);

		to = print_tagged(to, slot_of[field] + WORD,
				  field_word(r->dictionary, record, field));
	}
	for (tc_field_set rest = record->layout->fields & r->as_number; rest;) {
		const tc_field field = tc_pop_field(&rest);
		const struct tc_str value = tc_get(record, field);

		if (value.size && (field == r->self_time ? tc_to_time(value, &number) :
							   tc_to_int(value, &number)))
			to = print_number(to, slot_of[field], number);
	}
	tc_commit(buf, to);
}

void read_payload(const struct reading *r, struct item *span, struct tc_str payload)
{
	uint64_t has_numbers = 0;

	memcpy(&span->traits, payload.at, sizeof(span->traits));
	memcpy(span->words, words_of_traits(&r->traits, span->traits), sizeof(span->words));
	for (const char *at = payload.at + sizeof(span->traits); at < payload.at + payload.size;) {
		const uint8_t tag = (uint8_t)*at;
		uint32_t value;

		memcpy(&value, at + 1, sizeof(value));
		at += 1 + sizeof(value);
		if (tag < NUMBER) {
			span->words[tag] = value;
			continue;
		}
		has_numbers |= UINT64_C(1) << (tag - NUMBER);
		span->numbers[tag - NUMBER] = value == LONG_NUMBER ? (int64_t)tc_load64(at) : value;
		at += value == LONG_NUMBER ? sizeof(int64_t) : 0;
	}
	span->has_numbers = has_numbers;
}
