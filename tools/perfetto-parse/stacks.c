#include "stacks.h"

#include <stdlib.h>

/* Keys cannot be removed one by one, so they are swept when this many are unused. */
#define SPARE_KEYS 1024
/* How far down a stack an end looks for a begin of its name. */
#define MAX_SEARCH 64
#define MAX_OUTERMOST_NAME 256

struct slot {
	struct begin begin;
	struct tc_buf text; /* that `begin` points into */
	uint32_t below;	    /* in a free slot, the next free */
};

static void sweep(struct stacks *stacks)
{
	struct tc_intern kept = { 0 };

	for (uint32_t key = 0; key < stacks->keys.count; key++) {
		const uint32_t top = stacks->tops[key];

		stacks->tops[key] = 0;
		if (top)
			stacks->tops[tc_intern(&kept, tc_interned(&stacks->keys, key))] = top;
	}
	tc_intern_free(&stacks->keys);
	stacks->keys = kept;
}

static struct tc_str keep(struct tc_buf *buf, struct tc_str text)
{
	tc_put(buf, text);
	return (struct tc_str){ buf->at + buf->size - text.size, text.size };
}

void push_begin(struct stacks *stacks, struct tc_str key, struct begin begin)
{
	if (stacks->keys.count > 2 * stacks->open_count + SPARE_KEYS)
		sweep(stacks);
	const uint32_t stack = tc_intern(&stacks->keys, key);
	const uint32_t number = stacks->free_slot ? stacks->free_slot : ++stacks->slot_count;

	TC_GROW(stacks->tops, stacks->tops_capacity, stack + (size_t)1);
	TC_GROW(stacks->slots, stacks->slots_capacity, number + (size_t)1);
	struct slot *const slot = &stacks->slots[number];
	const struct begin *const outer = &stacks->slots[stacks->tops[stack]].begin;

	stacks->free_slot = slot->below;
	slot->below = stacks->tops[stack];
	stacks->tops[stack] = number;
	stacks->open_count++;

	struct tc_str outermost = slot->below ? outer->outermost_name : begin.name;

	outermost.size = TC_MIN(outermost.size, MAX_OUTERMOST_NAME);
	slot->text.size = 0;
	tc_room(&slot->text, begin.name.size + begin.details.size + outermost.size);
	begin.name = keep(&slot->text, begin.name);
	begin.details = keep(&slot->text, begin.details);
	begin.outermost_name = keep(&slot->text, outermost);
	begin.depth = slot->below ? outer->depth + 1 : 0;
	slot->begin = begin;
}

static const struct begin *unlink_slot(struct stacks *stacks, uint32_t *link)
{
	const uint32_t number = *link;
	struct slot *const slot = &stacks->slots[number];

	*link = slot->below;
	slot->below = stacks->free_slot;
	stacks->free_slot = number;
	stacks->open_count--;
	return &slot->begin;
}

const struct begin *pop_begin(struct stacks *stacks, struct tc_str key, struct tc_str name)
{
	const uint32_t stack = tc_intern_find(&stacks->keys, key);

	if (stack == TC_NONE || !stacks->tops[stack])
		return NULL;
	uint32_t *link = &stacks->tops[stack];

	for (size_t i = 0; name.size && *link && i < MAX_SEARCH; i++) {
		if (tc_equal(stacks->slots[*link].begin.name, name))
			return unlink_slot(stacks, link);
		link = &stacks->slots[*link].below;
	}
	return unlink_slot(stacks, &stacks->tops[stack]);
}

const struct begin *pop_pair(struct stacks *stacks, struct tc_str key, uint64_t pair)
{
	const uint32_t stack = tc_intern_find(&stacks->keys, key);

	if (stack == TC_NONE)
		return NULL;
	for (uint32_t *link = &stacks->tops[stack]; *link; link = &stacks->slots[*link].below)
		if (stacks->slots[*link].begin.pair == pair)
			return unlink_slot(stacks, link);
	return NULL;
}

const struct begin *pop_any_begin(struct stacks *stacks)
{
	for (; stacks->empty_keys < stacks->keys.count; stacks->empty_keys++)
		if (stacks->tops[stacks->empty_keys])
			return unlink_slot(stacks, &stacks->tops[stacks->empty_keys]);
	return NULL;
}

void free_stacks(struct stacks *stacks)
{
	for (size_t i = 0; i < stacks->slots_capacity; i++)
		tc_buf_free(&stacks->slots[i].text);
	free(stacks->slots);
	free(stacks->tops);
	tc_intern_free(&stacks->keys);
}
