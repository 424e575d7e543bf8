/* The tracks that track events lie on: threads, processes, counters, and the writer's own. */
#ifndef TRACKS_H
#define TRACKS_H

#include "intern.h"
#include "message.h"

struct trace;
struct packet;

struct track {
	uint32_t parent;  /* TC_NONE if it has none */
	uint32_t name;	  /* a text's number */
	int64_t pid, tid; /* UNKNOWN unless it is a process's or a thread's own */

	/* Of a counter. */
	int64_t multiplier;
	bool is_incremental;
	uint32_t generation; /* of the sequence that `sum` is from */
	uint64_t sum;
};

/* Starts as { 0 }. */
struct tracks {
	struct tc_intern keys;
	struct track *all;
	size_t capacity;
};

/* These give a track's number, and add the track if it is new. */
uint32_t track_by_uuid(struct tracks *tracks, uint64_t uuid);
uint32_t track_by_ids(struct tracks *tracks, int64_t pid, int64_t tid);
/* With the name, pid and tid of its ancestors where it has none. */
struct track inherited(const struct tracks *tracks, uint32_t number);
void free_tracks(struct tracks *tracks);

void read_track_descriptor(struct trace *trace, const struct packet *packet);
void read_thread_descriptor(struct trace *trace, const struct packet *packet);
void read_process_descriptor(struct trace *trace, const struct packet *packet);
void read_process_tree(struct trace *trace, const struct packet *packet);

#endif
