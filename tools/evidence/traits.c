#include "traits.h"

/* The notes on a layout's members. Neighbours that are traits make a run, which is one text. */
enum { LAST_OF_RUN, NEXT_RUN };

static void find_runs(const struct traits *traits, const struct tc_layout *layout)
{
	const tc_field_set fields =
		traits->fields | (layout->fields & TC_BIT(TC_KIND) ? 0 : traits->span_fields);
	struct tc_member *const members = layout->members, *run = members + 1;

	for (uint32_t number = 1; number <= layout->count; number++) {
		if (!members[number].field || !tc_in_set(fields, members[number].field))
			continue;
		if (run->notes[LAST_OF_RUN] != number - 1 || run->depth != members[number].depth) {
			run->notes[NEXT_RUN] = number;
			run = members + number;
		}
		run->notes[LAST_OF_RUN] = number;
	}
	run->notes[NEXT_RUN] = TC_NONE;
}

static inline uint32_t first_run(const struct tc_layout *layout)
{
	if (!layout->count)
		return TC_NONE;
	return layout->members[1].notes[LAST_OF_RUN] ? 1 : layout->members[1].notes[NEXT_RUN];
}

#define FOR_RUNS(first, layout)                                                                    \
	for (uint32_t(first) = first_run(layout); (first) != TC_NONE;                              \
	     (first) = (layout)->members[first].notes[NEXT_RUN])

/* From the first value to the last, with the keys between them. */
static inline struct tc_str text_of_run(const struct tc_record *record, uint32_t first)
{
	const struct tc_str last =
		tc_value(record, record->layout->members[first].notes[LAST_OF_RUN]);

	return tc_between(tc_value(record, first).at, last.at + last.size);
}

/* In `texts`, each run follows a head. */
static inline uint64_t head_of(const struct tc_record *record, uint32_t first, struct tc_str run)
{
	return run.size << 8 | record->layout->members[first].field;
}

static inline bool has_traits(const struct tc_record *record, struct tc_str known)
{
	const char *at = known.at, *const end = at + known.size;

	FOR_RUNS (first, record->layout) {
		const struct tc_str run = text_of_run(record, first);

		if (at == end || tc_load64(at) != head_of(record, first, run) ||
		    !tc_equal_padded(run, (struct tc_str){ at + sizeof(uint64_t), run.size }))
			return false;
		at += sizeof(uint64_t) + run.size;
	}
	return at == end;
}

static void read_words(struct traits *traits, const struct tc_record *record, uint32_t number)
{
	TC_GROW(traits->words, traits->capacity, number * traits->slot_count + MAX_SLOTS);
	for (tc_field_set rest = record->layout->fields & traits->fields; rest;) {
		const tc_field field = tc_pop_field(&rest);

		traits->words[number * traits->slot_count + traits->slot_of[field]] =
			field_word(traits->dictionary, record, field);
	}
}

__attribute__((noinline)) static uint32_t look_up(struct traits *traits,
						  const struct tc_record *record)
{
	struct tc_buf *const text = &traits->dictionary->text;
	uint32_t number;

	text->size = 0;
	tc_room(text, 0);
	FOR_RUNS (first, record->layout) {
		const struct tc_str run = text_of_run(record, first);

		tc_store64(tc_room(text, sizeof(uint64_t)), head_of(record, first, run));
		text->size += sizeof(uint64_t);
		tc_put(text, run);
	}
	if (tc_intern_is_new(&traits->texts, tc_content(text), &number))
		read_words(traits, record, number);
	return number;
}

uint32_t find_traits(struct traits *traits, const struct tc_record *record)
{
	uint64_t hash = 0;

	if (TC_UNLIKELY(record->layout->count && !record->layout->members[1].notes[NEXT_RUN]))
		find_runs(traits, record->layout);
	FOR_RUNS (first, record->layout)
		hash = hash * 31 + hash_of_ends(text_of_run(record, first));
	uint32_t *const recent = &traits->recent[hash * ODD >> (64 - RECENT_TRAITS_BITS)];

	if (*recent >= traits->texts.count ||
	    !has_traits(record, tc_interned(&traits->texts, *recent)))
		*recent = look_up(traits, record);
	return *recent;
}

void forget_traits(struct traits *traits)
{
	traits->generation++;
	tc_intern_free(&traits->texts);
	tc_free(traits->words);
	traits->words = NULL;
	traits->capacity = 0;
}
