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

static inline uint64_t scramble(uint64_t word, uint64_t odd)
{
	const tc_uwide product = (tc_uwide)word * odd;

	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* `salt` differs between files. Only a span that is `late` on its thread can be a repeat. */
static inline void repeats_see(struct repeats *repeats, const struct event *span, uint64_t salt,
			       bool late)
{
	const struct tc_record *const record = span->record;
	const struct tc_member *const first = &record->layout->members[1];
	const struct tc_str id = tc_get(record, ID);

	/* Equal lines are distinct calls in DataCrumbs, which writes ": ", and when empty. */
	if (first->key_distance > first->key_size + 1 || (!id.size && !span->dur))
		return;
	const uint64_t hash =
		scramble((uint64_t)span->start ^ last_bytes(id), 0x9e3779b97f4a7c15) ^
		scramble((uint64_t)span->dur ^ last_bytes(tc_get(record, NAME)),
			 0xbf58476d1ce4e5b9) ^
		scramble(record->text.size << 48 ^ salt << 32 ^ span->thread, 0x94d049bb133111eb);
	uint32_t *const slot = &repeats->recent[hash >> (64 - REPEATS_BITS)];

	if (late && *slot == (uint32_t)hash)
		repeats->count++;
	*slot = (uint32_t)hash;
}

#endif
