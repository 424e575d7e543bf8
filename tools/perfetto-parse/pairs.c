#include "pairs.h"

struct open_pair {
	uint64_t number;
	struct edge begin;
	int64_t reach;	/* its begin, or the latest end of the pairs written inside it */
	uint32_t below; /* in a free slot, the next free */
};

uint64_t open_pair(struct pairs *pairs, struct written_order *order, struct edge begin)
{
	if (!order_holds(order))
		return 0;
	const uint32_t slot = pairs->free_slot ? pairs->free_slot : ++pairs->slot_count;

	TC_GROW(pairs->slots, pairs->capacity, slot + (size_t)1);
	pairs->free_slot = pairs->slots[slot].below;
	pairs->slots[slot] = (struct open_pair){ ++pairs->count, begin, begin.ts, order->newest };
	order->newest = slot;
	if (!order->has_begin || begin.ts < order->earliest_begin)
		order->earliest_begin = begin.ts;
	order->has_begin = true;
	return pairs->count;
}

/* From `link` on, the link to the first pair that the sequence wrote. */
static uint32_t *find_own(struct pairs *pairs, uint32_t *link, uint32_t sequence)
{
	while (*link && pairs->slots[*link].begin.sequence != sequence)
		link = &pairs->slots[*link].below;
	return link;
}

uint64_t close_pair(struct pairs *pairs, struct written_order *order, struct edge end)
{
	if (!order_holds(order))
		return 0;
	uint32_t *const link = find_own(pairs, &order->newest, end.sequence);
	const uint32_t slot = *link;

	if (!slot) {
		order->has_lone_end = true;
		order->latest_lone_end = TC_MAX(order->latest_lone_end, end.ts);
		return 0;
	}
	struct open_pair *const pair = &pairs->slots[slot];

	order->is_refuted = end.ts < pair->reach || (end.name && end.name != pair->begin.name);
	*link = pair->below;
	pair->below = pairs->free_slot;
	pairs->free_slot = slot;

	const uint32_t outer = *find_own(pairs, link, end.sequence);

	if (outer)
		pairs->slots[outer].reach = TC_MAX(pairs->slots[outer].reach, end.ts);
	return pair->number;
}
