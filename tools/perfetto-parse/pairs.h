/*
 * Ends normally close the newest begin in the order of time. But a program that writes each slice
 * whole, with times of its own, may overlap them, and then only the order of writing tells which
 * end is whose. So that order is followed while reading, and holds for a track if it makes sense
 * of all the track's events.
 */
#ifndef PAIRS_H
#define PAIRS_H

#include "buf.h"

/* One track's. Starts as { 0 }. */
struct written_order {
	uint32_t newest; /* a slot, or 0 */
	bool is_refuted, has_begin, has_lone_end;
	int64_t earliest_begin, latest_lone_end;
};

/* A begin or an end. */
struct edge {
	uint32_t sequence, name;
	int64_t ts;
};

/* Starts as { 0 }. */
struct pairs {
	struct open_pair *slots; /* numbered from 1 */
	size_t capacity;
	uint32_t slot_count, free_slot;
	uint64_t count;
};

/* These give the pair's number, or 0 if there is none. */
uint64_t open_pair(struct pairs *pairs, struct written_order *order, struct edge begin);
uint64_t close_pair(struct pairs *pairs, struct written_order *order, struct edge end);

/* An end without a begin is harmless only if its slice began before the recording. */
static inline bool order_holds(const struct written_order *order)
{
	return !order->is_refuted && !(order->has_begin && order->has_lone_end &&
				       order->latest_lone_end > order->earliest_begin);
}

#endif
