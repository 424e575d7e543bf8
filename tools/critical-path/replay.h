/* The one replay of a run, as it was or with a change, and the one walk back from its end. */
#ifndef REPLAY_H
#define REPLAY_H

#include "change.h"

/* A while of one strand, at one item. */
struct piece {
	struct tc_interval time;
	uint32_t strand, item;
	uint32_t
		channel; /* if it is what is left of a wait after another strand's signal; else 0 */
	bool is_woken;	 /* a signal ended the wait, so the item's state does not apply */
};

/* A place in a strand's work. */
struct cursor {
	struct spell spell; /* what is left of it */
	uint64_t next;	    /* the place on the tape of the one after it */
};

/* A strand's pieces from one of its steps to the next, or the one piece of a wait. */
struct leg {
	struct tc_interval time;
	struct cursor start;
	uint64_t before : 63; /* the leg that it had to wait for: its place, from 1; or 0 */
	bool is_woken : 1;
	uint32_t strand, channel;
};

struct path {
	struct pacer *pacer;
	struct tape legs;  /* of all strands */
	struct tape chain; /* the places of those on the path, the last first */
};

/* How long the run takes with the change. */
int64_t replayed_length(struct graph *g, const struct change *change);
/* The pieces that the end then waits for. They add up to that length. The change must last. */
struct path find_path(struct graph *g, const struct change *change);
void path_free(struct path *path);

/* Starts as { 0 }, but for the first. */
struct walk {
	struct path *path;
	uint64_t legs_begun;
	struct leg leg; /* what is left of it */
	struct piece piece;
};

/* These are valid until the next one. NULL at the end, or if the disk has failed. */
const struct leg *next_leg(struct walk *walk);
const struct piece *next_piece(struct walk *walk);

/* The item of a piece, with the state that it has there. */
struct item item_in(const struct graph *g, const struct piece *piece);

/* A signal cuts a strand's work in two. Whether these are the halves. */
static inline bool goes_on_with(const struct piece *piece, const struct piece *previous)
{
	return piece->strand == previous->strand && piece->item == previous->item &&
	       piece->is_woken == previous->is_woken;
}

/* These declare `piece` or `leg`, which is each of a path's in order of time. */
#define FOR_PIECES(name, of) FOR_PARTS(piece, name, of)
#define FOR_LEGS(name, of) FOR_PARTS(leg, name, of)
#define FOR_PARTS(type, name, of)                                                                  \
	for (struct walk name##_walk = { .path = (of) }; name##_walk.path;                         \
	     name##_walk.path = NULL)                                                              \
		for (const struct type *(name); ((name) = next_##type(&name##_walk));)

#endif
