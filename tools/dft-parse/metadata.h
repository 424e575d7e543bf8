/* What metadata records say of the events after them: names for hashes, threads and processes. */
#ifndef METADATA_H
#define METADATA_H

#include "event.h"

/* Units, as powers of ten of nanoseconds. */
#define MICROSECONDS 3
#define SECONDS 9

/* Opaque keys to JSON values; the latest definition wins. */
struct dictionary {
	struct tc_intern keys, values;
	uint32_t *value_of;
	size_t capacity;
	uint32_t latest; /* the last key found, which the next event mostly has too */
};

struct thread {
	int64_t last_time;
	uint32_t open; /* its innermost B event, for pairs.c */
};

struct metadata {
	struct dictionary hosts, files,
		ranks; /* these outlast a file: splitting moves definitions */
	struct dictionary comms;
	int32_t unit; /* of ts and dur */

	struct tc_intern thread_keys;
	struct thread *threads;
	size_t thread_capacity;
	uint32_t latest_thread;
	struct tc_buf key;
};

/* Empty if the key is not defined. */
struct tc_str dictionary_get(struct dictionary *dictionary, struct tc_str key);

void metadata_start_file(struct metadata *metadata);
void metadata_read(struct metadata *metadata, struct tc_tool *t, const struct tc_record *record);
/* The number of the event's thread within this file. */
uint32_t metadata_thread(struct metadata *metadata, const struct tc_record *record);
void metadata_free(struct metadata *metadata);

#endif
