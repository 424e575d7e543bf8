/*
 * A packed record is the offset of its model, then a patch for each eight-byte word that differs:
 * where it goes, and the XOR of the words without the zero bytes at its ends. Without a model it
 * is TC_NONE and the text.
 */
#include "pack.h"

#define WORD sizeof(uint64_t)
#define LONGEST (64 * WORD) /* what tc_differing_words can compare */
/* Records drift from their model, so it is renewed once patches have cost this times its size. */
#define RENEWAL 12

struct layout {
	uint32_t model; /* the offset of its latest model */
	uint32_t spent; /* bytes of patches against that model */
};

struct patch {
	uint8_t word;
	uint8_t bytes; /* 16 times the index of the first changed byte, plus their count */
};

size_t packer_memory(const struct packer *packer)
{
	return packer->models.size + tc_intern_memory(&packer->layouts.keys) +
	       packer->layouts.capacity * sizeof(struct layout);
}

static size_t words_in(struct tc_str text)
{
	return (text.size + WORD - 1) / WORD;
}

static void renew_model(struct packer *packer, struct layout *layout, struct tc_str members)
{
	const uint16_t size = (uint16_t)members.size;

	*layout = (struct layout){ .model = (uint32_t)packer->models.size };
	tc_put(&packer->models, TC_BYTES(size));
	tc_put(&packer->models, (struct tc_str){ members.at, words_in(members) * WORD });
}

static struct tc_str model_at(const struct packer *packer, uint32_t offset)
{
	uint16_t size;

	memcpy(&size, packer->models.at + offset, sizeof(size));
	return (struct tc_str){ packer->models.at + offset + sizeof(size), size };
}

/* Records whose values start at the same places are likely to be alike. */
static struct layout *find_layout(struct packer *packer, const struct tc_record *record,
				  struct tc_str members)
{
	const struct tc_place *const places = record->places;
	const uint32_t count = record->layout->count;
	const uint64_t key = members.size |
			     (uint64_t)places[record->layout->number_of[TC_TS]].offset << 16 |
			     (uint64_t)places[(count + 1) / 2].offset << 32 |
			     (uint64_t)places[count].offset << 48;
	struct layout *layout = TC_MAP_FIND(&packer->layouts, TC_BYTES(key));

	if (!layout) {
		if (packer_memory(packer) >= packer->limit)
			return NULL;
		layout = TC_MAP_AT(&packer->layouts, TC_BYTES(key));
		renew_model(packer, layout, members);
	} else if (layout->spent > RENEWAL * members.size &&
		   packer->models.size < packer->limit / 4 * 3) { /* the rest is for new layouts */
		renew_model(packer, layout, members);
	}
	return layout;
}

static char *print_patch(char *to, size_t word, uint64_t difference)
{
	const int first = __builtin_ctzll(difference) / 8;
	const int count = (int)WORD - first - __builtin_clzll(difference) / 8;
	const struct patch patch = { (uint8_t)word, (uint8_t)(first * 16 + count) };

	to = tc_print(to, TC_BYTES(patch));
	tc_store64(to, difference >> 8 * first);
	return to + count;
}

static const char *apply_patch(char *text, const char *from)
{
	struct patch patch;

	memcpy(&patch, from, sizeof(patch));
	const int first = patch.bytes / 16, count = patch.bytes % 16;
	const uint64_t bytes = tc_load64(from + sizeof(patch)) & UINT64_MAX >> (64 - 8 * count);
	char *const word = text + patch.word * WORD;

	tc_store64(word, tc_load64(word) ^ bytes << 8 * first);
	return from + sizeof(patch) + count;
}

/* The members to pack. Each follows a comma, but the first may follow the record's brace. */
static struct tc_str kept_members(struct packer *packer, const struct tc_record *record,
				  tc_field_set dropped)
{
	if (!(record->layout->fields & dropped))
		return (struct tc_str){ record->text.at, record->text.size - 1 };
	packer->members.size = 0;
	tc_put_members(&packer->members, record, dropped);
	tc_store64(tc_room(&packer->members, 0), 0); /* zeros, to fill the last word */
	return tc_content(&packer->members);
}

void pack_record(struct packer *packer, struct tc_buf *to, const struct tc_record *record,
		 tc_field_set dropped)
{
	const struct tc_str members = kept_members(packer, record, dropped);
	struct layout *const layout =
		members.size <= LONGEST ? find_layout(packer, record, members) : NULL;
	const uint32_t offset = layout ? layout->model : TC_NONE;

	tc_put(to, TC_BYTES(offset));
	if (!layout) {
		tc_put(to, members);
		return;
	}
	const char *const model = model_at(packer, offset).at;
	const size_t words = words_in(members);
	char *const start = tc_room(to, words * (sizeof(struct patch) + WORD)), *end = start;

	for (uint64_t mask = tc_differing_words(members.at, model, words); mask; mask &= mask - 1) {
		const size_t word = (size_t)__builtin_ctzll(mask);

		end = print_patch(end, word,
				  tc_load64(members.at + word * WORD) ^
					  tc_load64(model + word * WORD));
	}
	layout->spent += (uint32_t)(end - start);
	tc_commit(to, end);
}

void unpack_record(const struct packer *packer, struct tc_buf *to, struct tc_str packed)
{
	const char *from = packed.at + sizeof(uint32_t), *const end = packed.at + packed.size;
	uint32_t offset;

	memcpy(&offset, packed.at, sizeof(offset));
	const bool has_model = offset != TC_NONE;
	const struct tc_str start = has_model ? model_at(packer, offset) : tc_between(from, end);
	char *const text = tc_room(to, start.size);

	tc_commit(to, tc_print(text, start));
	while (has_model && from < end)
		from = apply_patch(text, from);
	text[0] = ',';
}

void packer_free(struct packer *packer)
{
	TC_MAP_FREE(&packer->layouts);
	tc_buf_free(&packer->models);
	tc_buf_free(&packer->members);
	*packer = (struct packer){ .limit = packer->limit };
}
