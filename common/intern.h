/* Numbers byte strings from 0 in order of first sight; and maps, which give each one a value. */
#ifndef TC_INTERN_H
#define TC_INTERN_H

#include "buf.h"

#include <stdlib.h>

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

/* NOLINTBEGIN(bugprone-macro-parentheses): a type or a new name cannot have them */
/* A map from keys to `values`, which are in the order of the keys' numbers. Starts as { 0 }. */
#define TC_MAP(type)                                                                               \
	struct {                                                                                   \
		struct tc_intern keys;                                                             \
		type *values;                                                                      \
		size_t capacity;                                                                   \
		uint32_t latest;                                                                   \
		bool is_new;                                                                       \
	}
/*
 * A pointer to the key's value, valid until the next new key. A new value is all zeros. Sets
 * `latest` to the key's number, and `is_new`.
 */
#define TC_MAP_AT(map, key)                                                                        \
	((map)->is_new = tc_intern_is_new(&(map)->keys, key, &(map)->latest),                      \
	 TC_GROW((map)->values, (map)->capacity, (map)->keys.count),                               \
	 &(map)->values[(map)->latest])
/* A pointer to the key's value, or NULL. */
#define TC_MAP_FIND(map, key)                                                                      \
	((__typeof__((map)->values))tc_element((map)->values, tc_intern_find(&(map)->keys, key),   \
					       sizeof(*(map)->values)))
/* Declares `value`, which points to each value in turn. */
#define TC_MAP_FOR(value, map)                                                                     \
	for (__typeof__((map)->values + 0) value = (map)->values;                                  \
	     value && value < (map)->values + (map)->keys.count; value++)
/* NOLINTEND(bugprone-macro-parentheses) */
/* Leaves the map empty and usable. */
#define TC_MAP_FREE(map)                                                                           \
	(tc_intern_free(&(map)->keys), tc_free((void *)(map)->values), (map)->values = NULL,       \
	 (void)((map)->capacity = 0))

static inline bool tc_intern_is_new(struct tc_intern *table, struct tc_str key, uint32_t *number)
{
	const uint32_t known = table->count;

	return (*number = tc_intern(table, key)) == known;
}

static inline void *tc_element(void *array, uint32_t number, size_t size)
{
	return number == TC_NONE ? NULL : (char *)array + number * size;
}

#endif
