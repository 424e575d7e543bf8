#include "stacks.h"

/* How far down a stack an end looks for a begin of its name. */
#define MAX_SEARCH 64
#define MAX_OUTERMOST_NAME 256

struct slot {
	struct begin begin;
	struct tc_buf text; /* that `begin` points into */
};

static struct tc_str keep(struct tc_buf *buf, struct tc_str text)
{
	tc_put(buf, text);
	return (struct tc_str){ buf->at + buf->size - text.size, text.size };
}

void push_begin(struct stacks *stacks, struct tc_str key, struct begin begin)
{
	struct tc_nodes *const stack = tc_keyed_at(&stacks->open, key);
	const uint32_t below = stack->first;
	const uint32_t node = tc_link_node(&stacks->open, stack, 0, tc_new_node(&stacks->open));

	TC_GROW(stacks->slots, stacks->capacity, node + (size_t)1);
	struct slot *const slot = &stacks->slots[node];
	const struct begin *const outer = &stacks->slots[below].begin;
	struct tc_str outermost = below ? outer->outermost_name : begin.name;

	outermost.size = TC_MIN(outermost.size, MAX_OUTERMOST_NAME);
	slot->text.size = 0;
	tc_room(&slot->text, begin.name.size + begin.details.size + outermost.size);
	begin.name = keep(&slot->text, begin.name);
	begin.details = keep(&slot->text, begin.details);
	begin.outermost_name = keep(&slot->text, outermost);
	begin.depth = below ? outer->depth + 1 : 0;
	slot->begin = begin;
}

/* Takes the begin below the node `above`, or the top one if that is 0. */
static const struct begin *take(struct stacks *stacks, struct tc_nodes *stack, uint32_t above)
{
	const uint32_t node = tc_unlink_node(&stacks->open, stack, above);

	return &stacks->slots[tc_free_node(&stacks->open, node)].begin;
}

const struct begin *pop_begin(struct stacks *stacks, struct tc_str key, struct tc_str name)
{
	struct tc_nodes *const stack = TC_MAP_FIND(&stacks->open.lists, key);

	if (!stack || !stack->first)
		return NULL;
	for (uint32_t i = 0, above = 0, node = stack->first; name.size && node && i < MAX_SEARCH;
	     i++, above = node, node = stacks->open.next[node])
		if (tc_equal(stacks->slots[node].begin.name, name))
			return take(stacks, stack, above);
	return take(stacks, stack, 0);
}

const struct begin *pop_pair(struct stacks *stacks, struct tc_str key, uint64_t pair)
{
	struct tc_nodes *const stack = TC_MAP_FIND(&stacks->open.lists, key);

	for (uint32_t above = 0, node = stack ? stack->first : 0; node;
	     above = node, node = stacks->open.next[node])
		if (stacks->slots[node].begin.pair == pair)
			return take(stacks, stack, above);
	return NULL;
}

const struct begin *pop_any_begin(struct stacks *stacks)
{
	for (; stacks->emptied < stacks->open.lists.keys.count; stacks->emptied++)
		if (stacks->open.lists.values[stacks->emptied].first)
			return take(stacks, &stacks->open.lists.values[stacks->emptied], 0);
	return NULL;
}

void free_stacks(struct stacks *stacks)
{
	for (size_t i = 0; i < stacks->capacity; i++)
		tc_buf_free(&stacks->slots[i].text);
	tc_free(stacks->slots);
	tc_keyed_free(&stacks->open);
}
