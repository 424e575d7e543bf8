/* The one replay of a run, as it was or with a change, and the one walk back from its end. */
#ifndef REPLAY_H
#define REPLAY_H

#include "graph.h"
#include "tape.h"

/* Starts as { 0 }, which changes nothing. */
struct change {
	bool without_tracer; /* the tracer's cost is taken out */
	/* The share of its time that the item keeps on that strand; or NULL. */
	double (*kept)(void *context, uint32_t strand, uint32_t item);
	/* Whether a wait takes no time and needs no signal; or NULL. */
	bool (*drops)(void *context, const struct step *wait_end);
	/* Whether the strand gets a CPU as soon as it is runnable; or NULL. */
	bool (*is_prompt)(void *context, uint32_t strand);
	void *context;
};

/* A stretch of one strand, at one item. */
struct piece {
	struct tc_interval time;
	uint64_t
		before; /* the piece that it had to wait for: its place on the tape, from 1; or 0 */
	uint32_t strand, item;
	uint32_t
		channel; /* if it is what is left of a wait after another strand's signal; else 0 */
	bool is_woken;	 /* a signal ended the wait, so the item's state does not apply */
};

struct path {
	struct tape pieces; /* of all strands */
	struct tape chain;  /* the places of those on the path, the last first */
};

/* How long the run takes with the change. */
int64_t replayed_length(struct graph *g, const struct change *change);
/* The pieces that the end then waits for. They add up to that length. */
struct path find_path(struct graph *g, const struct change *change);
/* Valid until the next one. NULL if the disk has failed. */
const struct piece *piece_from_end(struct path *path, uint64_t index);
void path_free(struct path *path);

/* The item of a piece, with the state that it has there. */
struct item item_in(const struct graph *g, const struct piece *piece);

/* A signal cuts a strand's work in two. Whether these are the halves. */
static inline bool goes_on_with(const struct piece *piece, const struct piece *previous)
{
	return piece->strand == previous->strand && piece->item == previous->item &&
	       piece->is_woken == previous->is_woken;
}

/* Declares `piece`, which is each of a path's pieces in order of time. */
#define FOR_PIECES(piece, path)                                                                    \
	for (uint64_t piece##_left = (path)->chain.count; piece##_left; piece##_left = 0)          \
		for (const struct piece *(piece);                                                  \
		     piece##_left && ((piece) = piece_from_end(path, --piece##_left));)

#endif
