#include "payload.h"

/* A tag is one byte: the field, plus one of these. Four bytes of value follow it. */
enum { WORD = 0, NUMBER = TC_MAX_FIELDS };
_Static_assert(NUMBER + TC_MAX_FIELDS - 1 <= UINT8_MAX, "a tag must fit in a byte");

/* Stands for a number that needs more than four bytes. Its eight bytes follow. */
#define LONG_NUMBER UINT32_MAX

/* Of padded text: its size, and its first and last eight bytes. */
static inline size_t quick_hash(struct tc_str text)
{
	const size_t taken = TC_MIN(text.size, sizeof(uint64_t));
	const uint64_t mask = UINT64_MAX >> (64 - 8 * taken);
	const uint64_t ends =
		(tc_load64(text.at) & mask) * 31 + (tc_load64(text.at + text.size - taken) & mask);

	return (ends + text.size) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - RECENT_BITS);
}

TC_INLINE word cached_word(struct reading *r, const struct tc_record *record, tc_field field)
{
	const struct tc_str value = tc_get(record, field);

	if (!value.size)
		return 0;
	word *const recent = &r->recent[quick_hash(value)];

	if (!tc_equal_padded(value, text_of(r->dictionary, *recent)))
		*recent = word_of(r->dictionary, value);
	return *recent;
}

word record_word(struct reading *r, const struct tc_record *record, tc_field field)
{
	return cached_word(r, record, field);
}

static inline char *print_tagged(char *to, int tag, uint32_t value)
{
	*to = (char)tag;
	memcpy(to + 1, &value, sizeof(value));
	return to + 1 + sizeof(value);
}

static inline char *print_number(char *to, tc_field field, int64_t number)
{
	if ((uint64_t)number < LONG_NUMBER)
		return print_tagged(to, field + NUMBER, (uint32_t)number);
	to = print_tagged(to, field + NUMBER, LONG_NUMBER);
	tc_store64(to, (uint64_t)number);
	return to + sizeof(number);
}

void put_payload(struct reading *r, struct tc_buf *buf, const struct tc_record *record)
{
	char *to = tc_room(buf, TC_MAX_FIELDS * (2 * (1 + sizeof(uint32_t)) + sizeof(int64_t)));
	int64_t number;

	for (tc_field_set rest = record->layout->fields & r->as_word; rest;) {
		const tc_field field = tc_pop_field(&rest);

		to = print_tagged(to, field + WORD, cached_word(r, record, field));
	}
	for (tc_field_set rest = record->layout->fields & r->as_number; rest;) {
		const tc_field field = tc_pop_field(&rest);
		const struct tc_str value = tc_get(record, field);

		if (value.size && (field == r->self_time ? tc_to_time : tc_to_int)(value, &number))
			to = print_number(to, field, number);
	}
	tc_commit(buf, to);
}

void read_payload(const struct reading *r, struct item *span, struct tc_str payload)
{
	memset(span->words, 0, r->field_limit * sizeof(*span->words));
	memset(span->has_number, 0, sizeof(span->has_number));
	for (const char *at = payload.at; at < payload.at + payload.size;) {
		const uint8_t tag = (uint8_t)*at;
		uint32_t value;

		memcpy(&value, at + 1, sizeof(value));
		at += 1 + sizeof(value);
		if (tag < NUMBER) {
			span->words[tag] = value;
			continue;
		}
		span->has_number[tag - NUMBER] = true;
		span->numbers[tag - NUMBER] = value == LONG_NUMBER ? (int64_t)tc_load64(at) : value;
		at += value == LONG_NUMBER ? sizeof(int64_t) : 0;
	}
}
