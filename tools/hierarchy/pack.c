/*
 * A packed record is its model's number, a mask of the words that differ, and those words.
 * Without a model it is TC_NONE and the text.
 */
#include "pack.h"

#include <stdlib.h>

#define WORD sizeof(uint64_t)
#define LONGEST (64 * WORD) /* one mask's worth */

struct model {
	uint32_t offset, size;
};

/* Records whose values start at the same places are likely to be alike. */
static uint32_t find_model(struct packer *packer, const struct tc_record *record,
			   struct tc_str members)
{
	const struct tc_place *const places = record->places;
	const uint32_t count = record->layout->count;
	const uint64_t layout = members.size |
				(uint64_t)places[record->layout->number_of[TC_TS]].offset << 16 |
				(uint64_t)places[(count + 1) / 2].offset << 32 |
				(uint64_t)places[count].offset << 48;
	uint32_t number = tc_intern_find(&packer->layouts, TC_BYTES(layout));

	if (number == TC_NONE && packer->model_text.size < packer->limit) {
		number = tc_intern(&packer->layouts, TC_BYTES(layout));
		TC_GROW(packer->models, packer->capacity, packer->layouts.count);
		packer->models[number] =
			(struct model){ (uint32_t)packer->model_text.size, (uint32_t)members.size };
		tc_put(&packer->model_text, members);
	}
	return number;
}

static size_t first_word(uint64_t mask)
{
	return (size_t)__builtin_ctzll(mask) * WORD;
}

void pack(struct packer *packer, struct tc_buf *to, const struct tc_record *record,
	  uint64_t dropped)
{
	packer->members.size = 0;
	tc_put_members(&packer->members, record, dropped);

	const struct tc_str members = tc_content(&packer->members);
	const uint32_t number =
		members.size <= LONGEST ? find_model(packer, record, members) : TC_NONE;

	tc_put(to, TC_BYTES(number));
	if (number == TC_NONE) {
		tc_put(to, members);
		return;
	}
	const char *const model = packer->model_text.at + packer->models[number].offset;
	uint64_t mask = tc_differing_words(members.at, model, (members.size + WORD - 1) / WORD);
	char *end = tc_print(tc_room(to, WORD + members.size), TC_BYTES(mask));

	for (; mask; mask &= mask - 1)
		end = tc_print(end, (struct tc_str){ members.at + first_word(mask), WORD });
	tc_commit(to, end);
}

void unpack(const struct packer *packer, struct tc_buf *to, struct tc_str packed)
{
	uint32_t number;
	uint64_t mask;

	memcpy(&number, packed.at, sizeof(number));
	if (number == TC_NONE) {
		tc_put(to, tc_between(packed.at + sizeof(number), packed.at + packed.size));
		return;
	}
	const struct model model = packer->models[number];
	const char *words = packed.at + sizeof(number) + WORD;
	char *const text = tc_room(to, model.size);

	memcpy(text, packer->model_text.at + model.offset, model.size);
	memcpy(&mask, words - WORD, WORD);
	for (; mask; mask &= mask - 1, words += WORD)
		memcpy(text + first_word(mask), words, WORD);
	to->size += model.size;
}

void packer_free(struct packer *packer)
{
	tc_intern_free(&packer->layouts);
	free(packer->models);
	tc_buf_free(&packer->model_text);
	tc_buf_free(&packer->members);
}
