/*
 * A linked list for each key, such as the begins that wait for an end. A node is only a number,
 * from 1, and 0 means none. The caller keeps what the nodes hold in an array of its own.
 */
#ifndef TC_KEYED_H
#define TC_KEYED_H

#include "intern.h"

struct tc_nodes {
	uint32_t first, last;
};

/* Starts as { 0 }. */
struct tc_keyed {
	bool keeps_keys; /* even those of empty lists, so that `lists` stays in order of first sight
			  */
	TC_MAP(struct tc_nodes) lists;
	uint32_t *next; /* by node: the one after it in its list, or the next free one */
	size_t capacity;
	uint32_t highest_node, free_node, used_count;
};

/* The key's list, which is added if it is new. It is valid until the next call. */
struct tc_nodes *tc_keyed_at(struct tc_keyed *keyed, struct tc_str key);
/* Leaves it empty and usable. */
void tc_keyed_free(struct tc_keyed *keyed);

/* A node that is in no list yet. Freed nodes are used again. */
static inline uint32_t tc_new_node(struct tc_keyed *keyed)
{
	const uint32_t node = keyed->free_node ? keyed->free_node : ++keyed->highest_node;

	TC_GROW(keyed->next, keyed->capacity, node + (size_t)1);
	keyed->free_node = keyed->next[node];
	keyed->used_count++;
	return node;
}

/* Gives `node` back, since what it holds can be read until the next new one. */
static inline uint32_t tc_free_node(struct tc_keyed *keyed, uint32_t node)
{
	keyed->next[node] = keyed->free_node;
	keyed->used_count--;
	return keyed->free_node = node;
}

/* These two act on the place after `previous`, which is the front if that is 0. */
static inline uint32_t tc_link_node(struct tc_keyed *keyed, struct tc_nodes *list,
				    uint32_t previous, uint32_t node)
{
	uint32_t *const link = previous ? &keyed->next[previous] : &list->first;

	keyed->next[node] = *link;
	list->last = *link ? list->last : node;
	return *link = node;
}

static inline uint32_t tc_unlink_node(struct tc_keyed *keyed, struct tc_nodes *list,
				      uint32_t previous)
{
	uint32_t *const link = previous ? &keyed->next[previous] : &list->first;
	const uint32_t node = *link;

	*link = keyed->next[node];
	list->last = *link ? list->last : previous;
	return node;
}

#endif
