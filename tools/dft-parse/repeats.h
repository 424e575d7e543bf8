/*
 * Notices lines that forked workers wrote again from their parent's buffer. It remembers recent
 * spans only, in fixed memory, so its count is a lower bound.
 */
#ifndef REPEATS_H
#define REPEATS_H

#include "event.h"

#define REPEATS_BITS 14

struct repeats {
	uint32_t recent[1 << REPEATS_BITS];
	uint64_t count;
};

/* Up to eight, of padded text. */
static inline uint64_t last_bytes(struct tc_str text)
{
	const size_t size = TC_MIN(text.size, 8);

	return size ? tc_load64(text.at + text.size - size) << (64 - 8 * size) : 0;
}

/* `salt` differs between files. */
static inline void repeats_see(struct repeats *repeats, const struct event *span, uint64_t salt)
{
	const struct tc_record *const record = span->record;
	const struct tc_str id = tc_get(record, ID);
	const struct tc_member *const first = &record->layout->members[1];
	const uint64_t parts[] = {
		(uint64_t)span->start,
		(uint64_t)span->dur ^ (uint64_t)span->thread << 40,
		record->text.size ^ salt << 32,
		last_bytes(id),
		last_bytes(tc_get(record, NAME)),
	};
	uint64_t hash = 0;

	/* Equal lines are distinct calls in DataCrumbs, which writes ": ", and when they are empty.
	 */
	if (first->key_distance > first->key_size + 1 || (!id.size && !span->dur))
		return;
	for (size_t i = 0; i < TC_COUNT(parts); i++)
		hash = (hash ^ hash >> 29 ^ parts[i]) * 0x9e3779b97f4a7c15;
	uint32_t *const slot = &repeats->recent[hash >> (64 - REPEATS_BITS)];

	repeats->count += *slot == (uint32_t)(hash >> 16);
	*slot = (uint32_t)(hash >> 16);
}

#endif
