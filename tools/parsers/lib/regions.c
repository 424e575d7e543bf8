#include "regions.h"

#define TELLING_STREAK 16

struct extent {
	uint64_t thread;
	int64_t first, last;
	size_t file;
};

static int by_thread_and_time(const void *a, const void *b)
{
	const struct extent *const x = a, *const y = b;

	return x->thread != y->thread ? TC_ORDER(x->thread, y->thread) :
					TC_ORDER(x->first, y->first);
}

/* Marks the files that may share events. Most jobs have none, and no fingerprint is ever read. */
static void find_suspects(bool *is_suspect, const struct tc_accounts *accounts)
{
	size_t count = 0;

	for (size_t file = 0; file < accounts->count; file++)
		count += accounts->all[file].entry.strands;
	struct extent *const all = tc_zeroed(count, sizeof(*all)), *next = all;

	for (size_t file = 0; file < accounts->count; file++) {
		for (size_t i = 0; i < accounts->all[file].entry.strands; i++) {
			const struct tc_strand *const s = &accounts->all[file].strands[i];

			*next++ =
				(struct extent){ s->thread ^ s->process, s->first, s->last, file };
		}
	}
	qsort(all, count, sizeof(*all), by_thread_and_time);
	for (size_t i = 1, longest = 0; i < count; i++) {
		const bool meets =
			all[i].thread == all[longest].thread && all[i].first <= all[longest].last;

		if (meets && all[i].file != all[longest].file)
			is_suspect[all[i].file] = is_suspect[all[longest].file] = true;
		if (!meets || all[i].last > all[longest].last)
			longest = i;
	}
	tc_free(all);
}

struct slot {
	uint64_t print;
	uint32_t region;
	bool is_used;
};

/* One of `count` passes over the fingerprints, each of which holds a share of them. */
struct pass {
	tc_regions *regions;
	uint64_t number, count;
	struct slot *slots;
	size_t size, used;
};

/* A number below `range`, from the high bits. A sample's low bits are all alike. */
static size_t scaled(uint64_t hash, uint64_t range)
{
	return (size_t)((tc_uwide)hash * range >> 64);
}

static struct slot *slot_for(const struct pass *pass, uint64_t print)
{
	size_t i = scaled(print * pass->count, pass->size);

	while (pass->slots[i].is_used && pass->slots[i].print != print)
		i = i + 1 < pass->size ? i + 1 : 0;
	return &pass->slots[i];
}

static uint32_t region_of(tc_regions *regions, uint32_t file, uint32_t rest)
{
	const uint32_t key[] = { file, rest };

	if (!regions->keys.count || regions->values[regions->latest].file != file ||
	    regions->values[regions->latest].rest != rest) {
		struct tc_region *const region = TC_MAP_AT(regions, TC_BYTES(key));

		region->file = file;
		region->rest = rest;
	}
	return regions->latest;
}

/* False if the table has filled up. */
static bool add_file(struct pass *pass, const struct tc_account *account, uint32_t file)
{
	tc_regions *const regions = pass->regions;

	for (size_t i = 0, streak = 0; i < account->entry.prints; i++) {
		const uint64_t print = account->prints[i];

		if (scaled(print, pass->count) != pass->number)
			continue;
		struct slot *const slot = slot_for(pass, print);

		if (slot->is_used && regions->values[slot->region].file == file)
			continue;
		if (!slot->is_used && ++pass->used == pass->size)
			return false;
		streak = slot->is_used ? streak + 1 : 0;
		const uint32_t region =
			region_of(regions, file, slot->is_used ? slot->region : TC_NONE);

		regions->values[region].has_streak |= streak >= TELLING_STREAK;
		*slot = (struct slot){ print, region, true };
	}
	return true;
}

static bool make_pass(struct pass *pass, const struct tc_accounts *accounts, const bool *is_suspect)
{
	bool fits = true;

	pass->slots = tc_zeroed(pass->size, sizeof(*pass->slots));
	pass->used = 0;
	for (uint32_t file = 0; fits && file < accounts->count; file++)
		fits = !is_suspect[file] || add_file(pass, &accounts->all[file], file);
	for (size_t i = 0; fits && i < pass->size; i++)
		if (pass->slots[i].is_used)
			pass->regions->values[pass->slots[i].region].events++;
	tc_free(pass->slots);
	return fits;
}

void tc_find_regions(tc_regions *regions, const struct tc_accounts *accounts, int64_t memory)
{
	bool *const is_suspect = tc_zeroed(accounts->count, sizeof(*is_suspect));
	struct pass pass = { .regions = regions };
	size_t slots = 0;

	find_suspects(is_suspect, accounts);
	for (size_t file = 0; file < accounts->count; file++)
		slots += is_suspect[file] ? 2 * accounts->all[file].entry.prints : 0;
	pass.count = slots * sizeof(struct slot) / (uint64_t)memory + 1;
	pass.size = slots / pass.count + 1;
	while (slots && pass.number < pass.count) {
		if (make_pass(&pass, accounts, is_suspect))
			pass.number++;
		else
			pass.size *= 2;
	}
	tc_free(is_suspect);
}
