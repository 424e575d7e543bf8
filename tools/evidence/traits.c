#include "traits.h"

/* A record's fields that are traits. In `texts`, each is its head and then its value. */
struct values {
	struct value {
		uint64_t head; /* the size, above the field's eight bits */
		struct tc_str json;
	} all[MAX_SLOTS];
	size_t count;
};

static inline bool are_same(const struct values *values, struct tc_str known)
{
	const char *at = known.at, *const end = at + known.size;

	for (size_t i = 0; i < values->count; i++) {
		const struct value *const value = &values->all[i];

		if (at >= end || memcmp(at, &value->head, sizeof(value->head)) != 0)
			return false;
		at += sizeof(value->head);
		if (!tc_equal_padded(value->json, (struct tc_str){ at, value->json.size }))
			return false;
		at += value->json.size;
	}
	return at == end;
}

__attribute__((noinline)) static uint32_t look_up(struct traits *traits,
						  const struct values *values)
{
	struct tc_buf *const text = &traits->dictionary->text;
	uint32_t number;

	text->size = 0;
	tc_room(text, 0);
	for (size_t i = 0; i < values->count; i++) {
		tc_put(text, TC_BYTES(values->all[i].head));
		tc_put(text, values->all[i].json);
	}
	if (!tc_intern_is_new(&traits->texts, tc_content(text), &number))
		return number;
	TC_GROW(traits->words, traits->capacity, number * traits->slot_count + MAX_SLOTS);
	word *const words = traits->words + number * traits->slot_count;

	for (size_t i = 0; i < values->count; i++)
		words[traits->slot_of[(tc_field)values->all[i].head]] =
			word_of(traits->dictionary, values->all[i].json);
	return number;
}

uint32_t find_traits(struct traits *traits, const struct tc_record *record)
{
	struct values values;
	uint64_t hash = 0;

	values.count = 0;
	for (tc_field_set rest = record->layout->fields & traits->fields; rest;) {
		const tc_field field = tc_pop_field(&rest);
		const struct tc_str json = tc_get(record, field);

		values.all[values.count++] = (struct value){ json.size << 8 | field, json };
		hash = hash * 31 + (json.size ? hash_of_ends(json) : 0);
	}
	uint32_t *const recent = &traits->recent[hash * ODD >> (64 - RECENT_TRAITS_BITS)];

	if (*recent >= traits->texts.count ||
	    !are_same(&values, tc_interned(&traits->texts, *recent)))
		*recent = look_up(traits, &values);
	return traits->forgotten + *recent;
}

void forget_traits(struct traits *traits)
{
	traits->forgotten += traits->texts.count;
	tc_intern_free(&traits->texts);
	tc_free(traits->words);
	traits->words = NULL;
	traits->capacity = 0;
}
