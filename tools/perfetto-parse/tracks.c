#include "tracks.h"

#define MAX_ANCESTORS 32

/* The kinds of key differ in size, so they cannot clash. The result is valid until the next call.
 */
static uint32_t *entry_for(struct tracks *tracks, struct tc_str key)
{
	uint32_t *const entry = TC_MAP_AT(&tracks->track_of, key);

	if (tracks->track_of.is_new)
		*entry = TC_NONE;
	return entry;
}

static uint32_t track_by_key(struct tracks *tracks, struct tc_str key, struct ids ids)
{
	uint32_t *const entry = entry_for(tracks, key);

	if (*entry == TC_NONE) {
		*entry = tracks->count++;
		TC_GROW(tracks->all, tracks->capacity, tracks->count);
		tracks->all[*entry] = (struct track){
			.parent = TC_NONE, .ids = ids, .multiplier = 1, .generation = TC_NONE
		};
	}
	return *entry;
}

uint32_t track_by_uuid(struct tracks *tracks, uint64_t uuid, uint32_t generation)
{
	const uint64_t on_sequence[] = { uuid, generation };
	const uint32_t *const own =
		tracks->has_clash ? TC_MAP_FIND(&tracks->track_of, TC_BYTES(on_sequence)) : NULL;

	return own ? *own : track_by_key(tracks, TC_BYTES(uuid), NO_IDS);
}

uint32_t track_by_ids(struct tracks *tracks, struct ids ids)
{
	return track_by_key(tracks, TC_BYTES(ids), ids);
}

static bool has_other_owner(const struct track *track, uint32_t parent, struct ids ids)
{
	if (track->ids.pid != UNKNOWN && ids.pid != UNKNOWN)
		return track->ids.pid != ids.pid || track->ids.tid != ids.tid;
	return track->parent != TC_NONE && parent != TC_NONE && track->parent != parent;
}

struct track *describe_track(struct tracks *tracks, uint64_t uuid, uint32_t generation,
			     uint32_t parent, struct ids ids)
{
	const uint64_t on_sequence[] = { uuid, generation };
	const uint64_t with_owner[] = { uuid, parent, (uint64_t)ids.pid, (uint64_t)ids.tid };
	uint32_t number = track_by_uuid(tracks, uuid, generation);

	if (has_other_owner(&tracks->all[number], parent, ids)) {
		tracks->has_clash = true;
		number = track_by_key(tracks, TC_BYTES(with_owner), ids);
	}
	*entry_for(tracks, TC_BYTES(uuid)) = number;
	*entry_for(tracks, TC_BYTES(on_sequence)) = number;
	*entry_for(tracks, TC_BYTES(with_owner)) = number;

	struct track *const track = &tracks->all[number];

	if (parent != TC_NONE)
		track->parent = parent;
	if (ids.pid != UNKNOWN)
		track->ids = ids;
	return track;
}

struct sum *sum_of(struct tracks *tracks, uint32_t number, uint32_t generation)
{
	struct track *const track = &tracks->all[number];
	const uint32_t key[] = { number, generation };

	if (track->generation != generation) {
		track->generation = generation;
		(void)TC_MAP_AT(&tracks->sums, TC_BYTES(key));
		track->sum = tracks->sums.latest;
	}
	return &tracks->sums.values[track->sum];
}

void settle_tracks(struct tracks *tracks, const struct tasks *tasks)
{
	for (uint32_t i = 0; i < tracks->count; i++)
		tracks->all[i].ids = kernel_ids(tasks, tracks->all[i].ids);
}

struct lineage inherited(const struct tracks *tracks, uint32_t number)
{
	const struct track *track = &tracks->all[number];
	uint32_t name = track->name;

	for (uint32_t i = 0;
	     i < MAX_ANCESTORS && track->parent != TC_NONE && track->ids.pid == UNKNOWN; i++) {
		track = &tracks->all[track->parent];
		name = name ? name : track->name;
	}
	return (struct lineage){ name, track->ids };
}

void free_tracks(struct tracks *tracks)
{
	TC_MAP_FREE(&tracks->track_of);
	TC_MAP_FREE(&tracks->sums);
	tc_free(tracks->all);
}
