#include "repeats.h"

#define MAX_THREADS 65536
#define MAX_STRAGGLERS 65536
/* In spans. A ring may always grow to the first of these, and further within the total. */
#define SMALL_RING 32
#define LARGE_RING 32768
#define MAX_TOTAL_ROOM 524288
#define MAX_EQUAL_ENDS 64

struct history {
	struct seen {
		int64_t end;
		uint64_t hash;
	} * ring;
	size_t room, count; /* the room is a power of two */
	bool is_repeating;  /* its latest span was a repeat */
};

static inline uint64_t mix(uint64_t hash, uint64_t word)
{
	const tc_uwide product = (tc_uwide)(hash ^ word) * 0x9e3779b97f4a7c15;

	return (uint64_t)product ^ (uint64_t)(product >> 64);
}

/* Up to eight, of padded text that is not empty. */
static inline uint64_t last_bytes(struct tc_str text)
{
	return text.size >= 8 ? tc_load64(text.at + text.size - 8) :
				tc_load64(text.at) << (64 - 8 * text.size);
}

/* A line with an id need not be read whole to be told from the others of its thread. */
static inline uint64_t hash_of(const struct event *span)
{
	const struct tc_record *const record = span->record;
	const struct tc_str text = record->text;
	uint64_t hash = 0;

	if (tc_has(record, ID))
		return mix(mix((uint64_t)span->start, last_bytes(tc_get(record, ID))) + text.size,
			   last_bytes(tc_get(record, NAME)));
	for (size_t i = 0; i + 8 < text.size; i += 8)
		hash = mix(hash, tc_load64(text.at + i));
	return mix(hash, last_bytes(text));
}

static inline struct seen *seen_at(const struct history *history, size_t number)
{
	return &history->ring[number & (history->room - 1)];
}

static inline void remember(struct repeats *repeats, struct history *history, struct seen seen)
{
	const size_t room = history->room;

	if (TC_UNLIKELY(history->count == room) &&
	    (room < SMALL_RING || (room < LARGE_RING && repeats->total_room < MAX_TOTAL_ROOM))) {
		history->room = room ? 2 * room : 4;
		history->ring = tc_resize(history->ring, history->room, sizeof(*history->ring));
		repeats->total_room += history->room - room;
	}
	*seen_at(history, history->count++) = seen;
}

__attribute__((noinline)) static bool recalls(const struct history *history, struct seen seen)
{
	const size_t oldest = history->count - TC_MIN(history->count, history->room);
	size_t after = history->count;

	/* Finds the first that ends later, if any does. */
	for (size_t low = oldest; low < after && seen_at(history, after - 1)->end > seen.end;) {
		const size_t middle = low + (after - low) / 2;

		if (seen_at(history, middle)->end > seen.end)
			after = middle;
		else
			low = middle + 1;
	}
	for (size_t i = after;
	     i > oldest && after - i < MAX_EQUAL_ENDS && seen_at(history, i - 1)->end == seen.end;
	     i--)
		if (seen_at(history, i - 1)->hash == seen.hash)
			return true;
	return false;
}

static bool recalls_straggler(struct repeats *repeats, uint32_t thread, struct seen seen)
{
	const uint64_t key[] = { thread, (uint64_t)seen.end, seen.hash };

	if (repeats->stragglers.count == MAX_STRAGGLERS)
		tc_intern_free(&repeats->stragglers);
	const uint32_t known = repeats->stragglers.count;

	return tc_intern(&repeats->stragglers, TC_BYTES(key)) < known;
}

bool is_repeat(struct repeats *repeats, const struct event *span)
{
	if (span->thread >= MAX_THREADS || !tc_has(span->record, NAME))
		return false;
	TC_GROW(repeats->threads, repeats->capacity, span->thread + (size_t)1);
	struct history *const history = &repeats->threads[span->thread];
	const struct seen seen = { span->start + span->dur, hash_of(span) };
	const int64_t latest =
		history->count ? seen_at(history, history->count - 1)->end : INT64_MIN;

	if (TC_UNLIKELY(seen.end < latest)) {
		history->is_repeating =
			recalls(history, seen) || recalls_straggler(repeats, span->thread, seen);
		return history->is_repeating;
	}
	/* Without an id, equal neighbours may be two calls within one tick of the clock. */
	history->is_repeating = seen.end == latest &&
				(history->is_repeating || tc_has(span->record, ID)) &&
				recalls(history, seen);
	if (!history->is_repeating)
		remember(repeats, history, seen);
	return history->is_repeating;
}

void repeats_free(struct repeats *repeats)
{
	for (size_t i = 0; i < repeats->capacity; i++)
		tc_free(repeats->threads[i].ring);
	tc_free(repeats->threads);
	tc_intern_free(&repeats->stragglers);
	*repeats = (struct repeats){ 0 };
}
