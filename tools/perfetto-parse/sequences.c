#include "sequences.h"

#include "clocks.h"

enum { DEFAULT_TRACK_EVENT = 11, DEFAULT_SAMPLE = 12, DEFAULT_CLOCK = 58 };
enum { ENTRY_ID = 1, ENTRY_TEXT = 2 };

struct key {
	uint64_t id;
	uint32_t generation, table;
};

void reset_sequence(struct sequences *sequences, struct sequence *sequence)
{
	sequence->generation = sequences->generations++;
	sequence->lacks_state = false;
	sequence->clock_id = UNNAMED_CLOCK;
	sequence->event_defaults.size = sequence->sample_defaults.size = 0;
	sequence->thread_track = TC_NONE;
}

struct sequence *sequence_of(struct sequences *sequences, uint64_t id)
{
	if (sequences->last && id == sequences->last_id)
		return sequences->last;
	sequences->last = TC_MAP_AT(&sequences->by_id, TC_BYTES(id));
	sequences->last_id = id;
	if (sequences->by_id.is_new) {
		sequences->last->number = sequences->by_id.latest;
		reset_sequence(sequences, sequences->last);
	}
	return sequences->last;
}

void read_defaults(struct sequence *sequence, const struct message *defaults)
{
	sequence->clock_id = number_in(defaults, DEFAULT_CLOCK);
	sequence->event_defaults.size = sequence->sample_defaults.size = 0;
	tc_put(&sequence->event_defaults, text_in(defaults, DEFAULT_TRACK_EVENT));
	tc_put(&sequence->sample_defaults, text_in(defaults, DEFAULT_SAMPLE));
}

void read_interned(struct sequences *sequences, const struct sequence *sequence,
		   const struct message *interned)
{
	static const enum table tables[] = { CATEGORIES,      EVENT_NAMES, ANNOTATION_NAMES,
					     FUNCTION_NAMES,  FRAMES,	   CALLSTACKS,
					     PATH_COMPONENTS, MAPPINGS,	   KERNEL_SYMBOLS,
					     ANNOTATION_TEXTS };

	for (const enum table *table = tables; table < tables + TC_COUNT(tables); table++) {
		const bool is_text = *table != FRAMES && *table != CALLSTACKS && *table != MAPPINGS;
		struct repeated list = repeated_in(interned, *table);

		for (struct message entry; next_message(&list, &entry);) {
			const struct key key = { number_in(&entry, ENTRY_ID), sequence->generation,
						 *table };

			*TC_MAP_AT(&sequences->entry_of, TC_BYTES(key)) =
				tc_intern(&sequences->entries,
					  is_text ? text_in(&entry, ENTRY_TEXT) : entry.bytes);
		}
	}
}

struct tc_str look_up(const struct sequences *sequences, const struct sequence *sequence,
		      enum table table, uint64_t id)
{
	const struct key key = { id, sequence->generation, table };
	const uint32_t *const entry = TC_MAP_FIND(&sequences->entry_of, TC_BYTES(key));

	return entry ? tc_interned(&sequences->entries, *entry) : (struct tc_str){ 0 };
}

void free_sequences(struct sequences *sequences)
{
	TC_MAP_FOR (sequence, &sequences->by_id) {
		tc_buf_free(&sequence->event_defaults);
		tc_buf_free(&sequence->sample_defaults);
	}
	TC_MAP_FREE(&sequences->by_id);
	TC_MAP_FREE(&sequences->entry_of);
	tc_intern_free(&sequences->entries);
}
