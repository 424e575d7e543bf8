/* Each writer's packets form a sequence, which has its own defaults and interned data. */
#ifndef SEQUENCES_H
#define SEQUENCES_H

#include "intern.h"
#include "message.h"

/* The tables of interned data, numbered as their fields in InternedData are. */
enum table {
	CATEGORIES = 1,
	EVENT_NAMES = 2,
	ANNOTATION_NAMES = 3,
	FUNCTION_NAMES = 5,
	FRAMES = 6,
	CALLSTACKS = 7,
	PATH_COMPONENTS = 17,
	MAPPINGS = 19,
	KERNEL_SYMBOLS = 26,
	ANNOTATION_TEXTS = 29,
};

struct sequence {
	uint32_t number;
	uint32_t generation; /* unique among all sequences, and renewed at each reset */
	bool has_packets;
	bool lacks_state;  /* packets were lost since the last reset */
	bool lost_bundles; /* packets were lost since the last bundle of kernel events */

	uint64_t clock_id;
	struct tc_buf event_defaults;  /* a TrackEventDefaults message */
	struct tc_buf sample_defaults; /* a PerfSampleDefaults message */
	uint32_t thread_track;	       /* from an old writer's ThreadDescriptor, or TC_NONE */
	int64_t thread_time_us;
};

/* Starts as { 0 }. */
struct sequences {
	TC_MAP(struct sequence) by_id;
	uint32_t generations;
	uint64_t last_id; /* a writer's packets come in runs */
	struct sequence *last;

	TC_MAP(uint32_t) entry_of; /* by id, generation and table: a number in `entries` */
	struct tc_intern entries;
};

/* Valid until the next call. */
struct sequence *sequence_of(struct sequences *sequences, uint64_t id);
void reset_sequence(struct sequences *sequences, struct sequence *sequence);
void read_defaults(struct sequence *sequence, const struct message *defaults);
void read_interned(struct sequences *sequences, const struct sequence *sequence,
		   const struct message *interned);
/* An entry's message, or its text if that is all it has. With a NULL `at` if there is none. */
struct tc_str look_up(const struct sequences *sequences, const struct sequence *sequence,
		      enum table table, uint64_t id);
void free_sequences(struct sequences *sequences);

#endif
