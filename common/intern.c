#include "intern.h"

#include "number.h"

#include <stdlib.h>

#define SHORT_KEY 32

struct tc_intern_slot {
	uint32_t hash;
	uint32_t position; /* the key's number plus 1; 0 in a free slot */
};

static uint64_t mix(uint64_t hash, uint64_t word)
{
	const tc_uwide product = (tc_uwide)(hash ^ word) * 0x9e3779b97f4a7c15;

	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Its last eight bytes, or a number that tells it from all other keys of its size. */
static inline uint64_t tail_of(struct tc_str key)
{
	const uint8_t *const bytes = (const uint8_t *)key.at;
	uint32_t first, last;

	if (key.size >= 8)
		return tc_load64(key.at + key.size - 8);
	if (key.size < 4)
		return key.size ? (uint64_t)(*bytes << 16 | bytes[key.size / 2] << 8 |
					     bytes[key.size - 1]) :
				  0;
	memcpy(&first, bytes, 4);
	memcpy(&last, bytes + key.size - 4, 4);
	return (uint64_t)first << 32 | last;
}

static inline uint32_t hash_of(struct tc_str key)
{
	uint64_t hash = key.size * 0xff51afd7ed558ccd;

	for (size_t i = 0; i + 8 < key.size; i += 8)
		hash = mix(hash, tc_load64(key.at + i));
	return (uint32_t)(mix(hash, tail_of(key)) * 0xc4ceb9fe1a85ec53 >> 32);
}

/* Most keys are a few words long, and a call of memcmp would cost more than comparing them. */
static inline bool is_same(struct tc_str key, struct tc_str known)
{
	uint64_t difference = 0;

	if (key.size != known.size || key.size > SHORT_KEY)
		return tc_equal(key, known);
	for (size_t i = 0; i + 8 < key.size; i += 8)
		difference |= tc_load64(key.at + i) ^ tc_load64(known.at + i);
	return !difference && tail_of(key) == tail_of(known);
}

/* The key's slot, or the free one where it belongs. */
static inline struct tc_intern_slot *probe(const struct tc_intern *table, struct tc_str key,
					   uint32_t hash)
{
	for (size_t i = hash;; i++) {
		struct tc_intern_slot *slot = &table->slots[i & (table->slot_count - 1)];

		if (!slot->position ||
		    (slot->hash == hash && is_same(key, tc_interned(table, slot->position - 1))))
			return slot;
	}
}

static void grow(struct tc_intern *table)
{
	const size_t count = TC_MAX(table->slot_count * 2, 64);

	if (count > UINT32_MAX)
		tc_out_of_memory();
	struct tc_intern_slot *slots = tc_zeroed(count, sizeof(*slots));

	for (size_t old = 0; old < table->slot_count; old++) {
		size_t i = table->slots[old].hash;

		if (!table->slots[old].position)
			continue;
		while (slots[i & (count - 1)].position)
			i++;
		slots[i & (count - 1)] = table->slots[old];
	}
	tc_free(table->slots);
	table->slots = slots;
	table->slot_count = count;
}

__attribute__((noinline)) static uint32_t add(struct tc_intern *table, struct tc_str key,
					      uint32_t hash)
{
	if (table->count >= table->slot_count / 2)
		grow(table);
	struct tc_intern_slot *const slot = probe(table, key, hash);

	TC_GROW(table->starts, table->starts_capacity, table->count + (size_t)2);
	tc_put(&table->bytes, key);
	table->starts[++table->count] = table->bytes.size;
	*slot = (struct tc_intern_slot){ hash, table->count };
	return table->count - 1;
}

uint32_t tc_intern(struct tc_intern *table, struct tc_str key)
{
	const uint32_t hash = hash_of(key);
	const uint32_t position = table->count ? probe(table, key, hash)->position : 0;

	return position ? position - 1 : add(table, key, hash);
}

uint32_t tc_intern_find(const struct tc_intern *table, struct tc_str key)
{
	return table->count ? probe(table, key, hash_of(key))->position - 1 : TC_NONE;
}

size_t tc_intern_memory(const struct tc_intern *table)
{
	return table->bytes.size + table->starts_capacity * sizeof(*table->starts) +
	       table->slot_count * sizeof(*table->slots);
}

void tc_intern_free(struct tc_intern *table)
{
	tc_buf_free(&table->bytes);
	tc_free(table->starts);
	tc_free(table->slots);
	*table = (struct tc_intern){ 0 };
}
