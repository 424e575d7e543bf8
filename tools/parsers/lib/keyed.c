#include "keyed.h"

/* A map cannot remove keys one by one, so it is rebuilt when over this many lists are empty. */
#define SPARE_KEYS 1024

static void drop_empty_lists(struct tc_keyed *keyed)
{
	__typeof__(keyed->lists) old = keyed->lists;

	memset(&keyed->lists, 0, sizeof(keyed->lists));
	for (uint32_t key = 0; key < old.keys.count; key++)
		if (old.values[key].first)
			*TC_MAP_AT(&keyed->lists, tc_interned(&old.keys, key)) = old.values[key];
	TC_MAP_FREE(&old);
}

struct tc_nodes *tc_keyed_at(struct tc_keyed *keyed, struct tc_str key)
{
	if (!keyed->keeps_keys &&
	    keyed->lists.keys.count > 2 * (size_t)keyed->used_count + SPARE_KEYS)
		drop_empty_lists(keyed);
	return TC_MAP_AT(&keyed->lists, key);
}

void tc_keyed_free(struct tc_keyed *keyed)
{
	TC_MAP_FREE(&keyed->lists);
	tc_free(keyed->next);
	*keyed = (struct tc_keyed){ .keeps_keys = keyed->keeps_keys };
}
