#include "payload.h"

/* A tag is the field, plus one of these. */
enum { WORD = 0, SMALL_NUMBER = TC_MAX_FIELDS, NUMBER = 2 * TC_MAX_FIELDS };

word record_word(struct reading *r, const struct tc_record *record, tc_field field)
{
	const struct tc_str value = tc_get(record, field);

	if (!value.size)
		return 0;
	if (!tc_equal_padded(value, text_of(r->words, r->latest[field])))
		r->latest[field] = word_of(r->words, value);
	return r->latest[field];
}

static inline char *print_value(char *to, int tag, uint64_t value, size_t size)
{
	*to = (char)tag;
	tc_store64(to + 1, value);
	return to + 1 + size;
}

void put_payload(struct reading *r, struct tc_buf *buf, const struct tc_record *record)
{
	char *to = tc_room(buf, TC_MAX_FIELDS * (2 + sizeof(word) + sizeof(int64_t)));
	int64_t number;

	for (uint64_t rest = record->layout->fields & r->as_word; rest; rest &= rest - 1) {
		const tc_field field = (tc_field)__builtin_ctzll(rest);

		to = print_value(to, field + WORD, record_word(r, record, field), sizeof(word));
	}
	for (uint64_t rest = record->layout->fields & r->as_number; rest; rest &= rest - 1) {
		const tc_field field = (tc_field)__builtin_ctzll(rest);
		const struct tc_str value = tc_get(record, field);

		if (!value.size ||
		    !(field == r->self_time ? tc_to_time : tc_to_int)(value, &number))
			continue;
		const bool is_small = (uint64_t)number <= UINT32_MAX;

		to = print_value(to, field + (is_small ? SMALL_NUMBER : NUMBER), (uint64_t)number,
				 is_small ? sizeof(uint32_t) : sizeof(number));
	}
	tc_commit(buf, to);
}

void read_payload(struct item *span, struct tc_str payload)
{
	memset(span->words, 0, sizeof(span->words));
	span->has_number = 0;
	for (const char *at = payload.at; at < payload.at + payload.size;) {
		const uint8_t tag = (uint8_t)*at++;
		const tc_field field = tag % TC_MAX_FIELDS;
		const uint64_t value = tc_load64(at);

		at += tag >= NUMBER ? sizeof(int64_t) : sizeof(uint32_t);
		if (tag < SMALL_NUMBER) {
			span->words[field] = (word)value;
		} else {
			span->numbers[field] = tag >= NUMBER ? (int64_t)value : (uint32_t)value;
			span->has_number |= TC_BIT(field);
		}
	}
}
