/*
 * PyTorch's profiler shows each device, and itself, as a process. This gives their events to the
 * host process that drives them.
 */
#ifndef DEVICES_H
#define DEVICES_H

#include "parsers/lib/kineto.h"
#include "preview.h"

/* Where an event belongs. Its texts are padded JSON, or empty. */
struct placement {
	uint32_t thread; /* of the process whose labels it takes */
	struct tc_str pid, tid, device, stream;
	int64_t world_size;
	bool is_no_work;
};

/* Starts as { 0 }, with `metadata` and `preview` set. */
struct devices {
	struct metadata *metadata;
	struct preview *preview;
	struct tc_roles roles;
	struct placement placement;

	/* Of the current trace. */
	uint32_t trace;
	bool is_kineto;
	uint32_t host_count, latest_host; /* a host is known by one of its threads */
	struct launch {
		uint64_t correlation;
		uint32_t host, host_count;
	} * launches;			      /* the recent ones, if there are several hosts */
	struct stream_thread *stream_threads; /* by thread */
	size_t capacity;
};

/* Valid until the next call; NULL for an event that stays where it was written. */
const struct placement *devices_place(struct devices *devices, const struct event *event);
/* Whether the event has a category that is used on devices. */
bool devices_may_hold(struct devices *devices, const struct event *event);
/* Leaves it usable for the next file. */
void devices_forget(struct devices *devices);

#endif
