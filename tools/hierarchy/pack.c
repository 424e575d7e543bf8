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
		tc_put(&packer->model_text, (struct tc_str){ members.at, members.size + WORD });
	}
	return number;
}

void pack(struct packer *packer, struct tc_buf *to, const struct tc_record *record,
	  uint64_t dropped)
{
	packer->members.size = 0;
	tc_put_members(&packer->members, record, dropped);
	tc_store64(tc_room(&packer->members, WORD), 0);
	const struct tc_str members = tc_content(&packer->members);
	const uint32_t number =
		members.size <= LONGEST ? find_model(packer, record, members) : TC_NONE;

	tc_put(to, TC_BYTES(number));
	if (number == TC_NONE) {
		tc_put(to, members);
		return;
	}
	const char *const model = packer->model_text.at + packer->models[number].offset;
	char *const mask_at = tc_room(to, WORD + members.size), *end = mask_at + WORD;
	uint64_t mask = 0;

	/* From the last word to the first, and without a branch: which differ is hard to predict.
	 */
	for (size_t i = (members.size + WORD - 1) / WORD; i--;) {
		const uint64_t word = tc_load64(members.at + i * WORD);
		const bool differs = word != tc_load64(model + i * WORD);

		tc_store64(end, word);
		end += differs * WORD;
		mask = mask * 2 + differs;
	}
	tc_store64(mask_at, mask);
	tc_commit(to, end);
}

void unpack(const struct packer *packer, struct tc_buf *to, struct tc_str packed)
{
	const char *end = packed.at + packed.size;
	uint32_t number;

	memcpy(&number, packed.at, sizeof(number));
	if (number == TC_NONE) {
		tc_put(to, tc_between(packed.at + sizeof(number), end));
		return;
	}
	const struct model model = packer->models[number];
	char *const text = tc_room(to, model.size);

	memcpy(text, packer->model_text.at + model.offset, model.size);
	for (uint64_t mask = tc_load64(packed.at + sizeof(number)); mask; mask &= mask - 1)
		memcpy(text + (size_t)__builtin_ctzll(mask) * WORD, end -= WORD, WORD);
	to->size += model.size;
}

void packer_free(struct packer *packer)
{
	tc_intern_free(&packer->layouts);
	free(packer->models);
	tc_buf_free(&packer->model_text);
	tc_buf_free(&packer->members);
}
