#include "sequences.h"

#include "clocks.h"

#include <stdlib.h>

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
	const uint32_t known = sequences->ids.count;
	const uint32_t number = tc_intern(&sequences->ids, TC_BYTES(id));

	if (number == known) {
		TC_GROW(sequences->all, sequences->capacity, number + (size_t)1);
		sequences->all[number].number = number;
		reset_sequence(sequences, &sequences->all[number]);
	}
	sequences->last_id = id;
	sequences->last = &sequences->all[number];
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
					     PATH_PARTS,      MAPPINGS,	   KERNEL_SYMBOLS,
					     ANNOTATION_TEXTS };

	for (const enum table *table = tables; table < tables + TC_COUNT(tables); table++) {
		const bool is_text = *table != FRAMES && *table != CALLSTACKS && *table != MAPPINGS;
		struct repeated list = repeated_in(interned, *table);

		for (struct message entry; next_message(&list, &entry);) {
			const struct key key = { number_in(&entry, ENTRY_ID), sequence->generation,
						 *table };
			const uint32_t number = tc_intern(&sequences->keys, TC_BYTES(key));

			TC_GROW(sequences->entry_of, sequences->key_capacity, number + (size_t)1);
			sequences->entry_of[number] =
				tc_intern(&sequences->entries,
					  is_text ? text_in(&entry, ENTRY_TEXT) : entry.bytes);
		}
	}
}

struct tc_str look_up(const struct sequences *sequences, const struct sequence *sequence,
		      enum table table, uint64_t id)
{
	const struct key key = { id, sequence->generation, table };
	const uint32_t number = tc_intern_find(&sequences->keys, TC_BYTES(key));

	return number == TC_NONE ? (struct tc_str){ 0 } :
				   tc_interned(&sequences->entries, sequences->entry_of[number]);
}

void free_sequences(struct sequences *sequences)
{
	for (uint32_t i = 0; i < sequences->ids.count; i++) {
		tc_buf_free(&sequences->all[i].event_defaults);
		tc_buf_free(&sequences->all[i].sample_defaults);
	}
	free(sequences->all);
	free(sequences->entry_of);
	tc_intern_free(&sequences->ids);
	tc_intern_free(&sequences->keys);
	tc_intern_free(&sequences->entries);
}
