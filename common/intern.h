/* Numbers byte strings from 0 in order of first sight. With an array by number, it is a map. */
#ifndef TC_INTERN_H
#define TC_INTERN_H

#include "buf.h"

#define TC_NONE UINT32_MAX
/* An object as a key; it must have no padding bytes. */
#define TC_BYTES(object) ((struct tc_str){ (const char *)&(object), sizeof(object) })

/* Starts as { 0 }. */
struct tc_intern {
	uint32_t count;
	struct tc_buf bytes;
	size_t *starts, starts_capacity;
	struct tc_intern_slot *slots;
	size_t slot_count;
};

/* The key's number, which is the old `count` if the key is new. */
uint32_t tc_intern(struct tc_intern *table, struct tc_str key);
/* The key's number, or TC_NONE. */
uint32_t tc_intern_find(const struct tc_intern *table, struct tc_str key);
size_t tc_intern_memory(const struct tc_intern *table);
/* Leaves the table empty and usable. */
void tc_intern_free(struct tc_intern *table);

/* Padded, and valid until the next new key. */
static inline struct tc_str tc_interned(const struct tc_intern *table, uint32_t number)
{
	return tc_between(table->bytes.at + table->starts[number],
			  table->bytes.at + table->starts[number + 1]);
}

#endif
