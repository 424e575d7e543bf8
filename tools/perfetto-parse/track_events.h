/* The item that track_events.c makes and track_slices.c replays. Its args follow it. */
#ifndef TRACK_EVENTS_H
#define TRACK_EVENTS_H

#include "trace.h"

/* As TrackEvent.type numbers them, and then those that only a legacy phase gives. */
enum action { BEGIN = 1, END, INSTANT, COUNT, STATE, COMPLETE, METADATA };

struct track_item {
	enum action action;
	uint32_t track, name, cat;
	uint32_t id; /* the text that pairs a legacy async's begin and end; else 0 */
	bool is_id_global;
	int64_t dur;   /* of a COMPLETE */
	uint64_t pair; /* of a BEGIN or an END: see pairs.h */
};

static inline void put_track_item(struct tc_buf *buf, const struct track_item *item)
{
	const uint64_t numbers[] = { item->action,	  item->track, item->name,
				     item->cat,		  item->id,    item->is_id_global,
				     (uint64_t)item->dur, item->pair };

	for (size_t i = 0; i < TC_COUNT(numbers); i++)
		tc_put_varint(buf, numbers[i]);
}

static inline struct track_item take_track_item(struct tc_str *rest)
{
	struct track_item item = { .action = (enum action)take_varint(rest) };

	item.track = (uint32_t)take_varint(rest);
	item.name = (uint32_t)take_varint(rest);
	item.cat = (uint32_t)take_varint(rest);
	item.id = (uint32_t)take_varint(rest);
	item.is_id_global = take_varint(rest);
	item.dur = (int64_t)take_varint(rest);
	item.pair = take_varint(rest);
	return item;
}

#endif
