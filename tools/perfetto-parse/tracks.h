/* The tracks that track events lie on: threads, processes, counters, and the writer's own. */
#ifndef TRACKS_H
#define TRACKS_H

#include "pairs.h"
#include "tasks.h"

/* The sum of an incremental counter's readings on one sequence. */
struct sum {
	uint64_t whole;
	double real;
};

struct track {
	uint32_t parent; /* TC_NONE if it has none */
	uint32_t name;	 /* a text's number */
	struct ids ids;	 /* UNKNOWN unless it is a process's or a thread's own */
	struct written_order order;

	/* Of a counter. */
	int64_t multiplier;
	bool is_incremental;
	uint32_t generation, sum; /* the sequence that added last, and its place in `sums` */
};

/* Starts as { 0 }. */
struct tracks {
	struct track *all;
	uint32_t count;
	size_t capacity;

	TC_MAP(uint32_t) track_of;
	bool has_clash;		 /* some uuid has stood for two tracks */
	TC_MAP(struct sum) sums; /* by track and generation */
};

/* These give a track's number, and add the track if it is new. `generation` is the sequence's. */
uint32_t track_by_uuid(struct tracks *tracks, uint64_t uuid, uint32_t generation);
uint32_t track_by_ids(struct tracks *tracks, struct ids ids);
/*
 * Writers that know nothing of each other may choose the same uuid. One that is given another owner
 * stands for another track from then on, except on the sequences that described the first.
 * The result is valid until a track is added.
 */
struct track *describe_track(struct tracks *tracks, uint64_t uuid, uint32_t generation,
			     uint32_t parent, struct ids ids);
struct sum *sum_of(struct tracks *tracks, uint32_t number, uint32_t generation);

/* After reading: gives the tracks the ids that the kernel knows. */
void settle_tracks(struct tracks *tracks, const struct tasks *tasks);

/* A track's name and ids, or else those of its nearest ancestor that has them. */
struct lineage {
	uint32_t name;
	struct ids ids;
};

struct lineage inherited(const struct tracks *tracks, uint32_t number);
void free_tracks(struct tracks *tracks);

#endif
