/*
 * The fastest scanner. Most lines have not only the shape of an earlier one but values of the same
 * lengths too. A stencil of such a line gives each position a range: this very byte, a digit, or
 * printable ASCII within a string. A line whose bytes are all in range, with no quote or backslash
 * besides the stencil's own, is valid, and its values are where the earlier line's were. The
 * positions of the quotes pick the stencil. Any other line goes to shape.c.
 */
#include "shape.h"
#include "simd.h"

#include <stdalign.h>
#include <stddef.h>

#define LONGEST_LINE 1024
#define SLOT_BITS 13
#define MAX_CHOICES 4
#define ARENA_SIZE ((size_t)1024 * TC_SCANNER_MEMORY * TC_SCANNER_MEMORY)
/* Misses between fresh starts: enough to pay for filling the arena again. */
#define PATIENCE (ARENA_SIZE / 8)

struct stencil {
	uint32_t size, marks; /* as in tc_survey */
	const struct tc_layout *layout;
	const struct stencil *other; /* in the same slot */
	const struct tc_place *places;
	alignas(TC_WIDE_BLOCK) uint8_t ranges[];
};

struct tc_stencils {
	const struct stencil *slots[1 << SLOT_BITS];
	uint8_t last_miss[1 << SLOT_BITS]; /* a line earns a stencil when it comes a second time */
	size_t used, misses;
	char arena[ARENA_SIZE];
};

static size_t wide_blocks(size_t size)
{
	return (size + TC_WIDE_BLOCK - 1) / TC_WIDE_BLOCK;
}

static void allow(struct stencil *stencil, size_t position, uint8_t least, uint8_t most)
{
	uint8_t *const block = stencil->ranges + position / TC_WIDE_BLOCK * 2 * TC_WIDE_BLOCK;

	block[position % TC_WIDE_BLOCK] = least;
	block[position % TC_WIDE_BLOCK + TC_WIDE_BLOCK] = (uint8_t)(most - least);
}

/* Signs, points, arrays, and strings with escapes or UTF-8 must stay as they are. */
static void allow_others_like(struct stencil *stencil, struct tc_str value, size_t offset)
{
	const char *const last = value.at + value.size - 1;

	if (tc_type_of(value) == TC_STRING && tc_skip_plain(value.at + 1, last) == last)
		for (size_t i = 1; i < value.size - 1; i++)
			allow(stencil, offset + i, 0x20, 0x7f);
	for (size_t i = 0; tc_type_of(value) == TC_NUMBER && i < value.size; i++) {
		const bool leads = i == (*value.at == '-') && tc_is_digit(value.at[i + 1]);

		if (tc_is_digit(value.at[i]))
			allow(stencil, offset + i, leads ? '1' : '0', '9');
	}
}

static const struct stencil *cut_stencil(struct tc_stencils *all, const struct tc_record *record,
					 struct tc_survey survey, const struct stencil *other)
{
	const size_t padded = wide_blocks(survey.size) * TC_WIDE_BLOCK;
	const size_t places_size = (record->layout->count + 1) * sizeof(struct tc_place);
	const size_t start = all->used + -(uintptr_t)(all->arena + all->used) % TC_WIDE_BLOCK;
	const size_t end = start + sizeof(struct stencil) + 2 * padded + places_size;

	if (end > ARENA_SIZE)
		return other;
	struct stencil *const stencil = (void *)(all->arena + start);

	all->used = end;
	*stencil = (struct stencil){
		(uint32_t)survey.size, (uint32_t)survey.marks, record->layout, other,
		memcpy(stencil->ranges + 2 * padded, record->places, places_size)
	};
	for (size_t i = 0; i < padded; i++) {
		const uint8_t byte = i < survey.size ? (uint8_t)record->text.at[i] : 0;

		allow(stencil, i, byte, i < survey.size ? byte : UINT8_MAX);
	}
	for (uint32_t number = 1; number <= record->layout->count; number++)
		allow_others_like(stencil, tc_value(record, number), record->places[number].offset);
	return stencil;
}

__attribute__((noinline)) static bool scan_and_learn(struct tc_scanner *scanner, struct tc_str text,
						     struct tc_record *record,
						     struct tc_survey survey, size_t tried)
{
	const size_t slot = survey.hash >> (64 - SLOT_BITS);
	const uint8_t tag = (uint8_t)(survey.hash >> 40);

	if (!tc_scan_known(scanner, text, record) || record->text.size == text.size ||
	    text.at[record->text.size] != '\n' || scanner->lines)
		return false;
	if (!scanner->stencils)
		scanner->stencils = tc_zeroed(1, sizeof(*scanner->stencils));
	struct tc_stencils *const all = scanner->stencils;

	if (++all->misses == PATIENCE)
		memset(all, 0, offsetof(struct tc_stencils, arena));
	else if (survey.size < LONGEST_LINE && tried < MAX_CHOICES && all->last_miss[slot] == tag)
		all->slots[slot] = cut_stencil(all, record, survey, all->slots[slot]);
	all->last_miss[slot] = tag;
	return true;
}

bool tc_scan_line(struct tc_scanner *scanner, struct tc_str text, struct tc_record *record)
{
	const size_t limit = TC_MIN(text.size, LONGEST_LINE);
	const struct tc_survey survey = tc_survey_line(text.at, limit);
	const struct stencil *stencil = NULL;
	size_t tried = 0;

	if (scanner->stencils && survey.size < limit)
		stencil = scanner->stencils->slots[survey.hash >> (64 - SLOT_BITS)];
	for (; stencil; stencil = stencil->other, tried++) {
		if (stencil->marks == survey.marks && stencil->size == survey.size &&
		    tc_within_ranges(text.at, stencil->ranges, wide_blocks(survey.size))) {
			*record = (struct tc_record){ { text.at, survey.size },
						      stencil->places,
						      stencil->layout };
			return true;
		}
	}
	return scan_and_learn(scanner, text, record, survey, tried);
}
