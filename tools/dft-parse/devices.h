/*
 * PyTorch's profiler shows each device, and itself, as a process. This gives their events to the
 * host process that drives them. So it does for TensorFlow's streams. DFTracer's GPU work has the
 * right process, and is moved from the host's threads to its streams.
 */
#ifndef DEVICES_H
#define DEVICES_H

#include "parsers/lib/kineto.h"
#include "preview.h"

/* A thread as the trace wrote it, which is really a device's stream. */
struct stream_thread {
	struct tc_buf device, stream, tid; /* as JSON */
	uint32_t host, host_count; /* the host that drives it, and how many were known then */
	bool is_repeat;		   /* of the work on other threads */
};

/* Where an event belongs. Its texts are padded JSON, or empty. */
struct placement {
	uint32_t thread; /* of the process whose labels it takes */
	struct tc_str pid, tid, device, stream;
	int64_t world_size;
	struct tc_str model; /* not padded */
	bool is_no_work;
};

/* Starts as { 0 }, with `metadata` and `preview` set. */
struct devices {
	struct metadata *metadata;
	struct preview *preview;
	struct tc_roles roles;
	struct placement placement;
	struct stream_thread traced; /* where DFTracer's latest GPU work ran */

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

const struct placement *devices_place_traced(struct devices *devices, const struct event *event);
const struct placement *devices_place_other(struct devices *devices, const struct event *event);

/* Valid until the next call; NULL for an event that stays where it was written. */
static inline const struct placement *devices_place(struct devices *devices,
						    const struct event *event)
{
	if (!(event->record->layout->fields & TRACER_MARKS))
		return devices_place_other(devices, event);
	const struct tc_str cat = tc_get(event->record, CAT);

	/* DFTracer's categories for GPUs are long and in capitals, which rules out most events. */
	return cat.size >= strlen("\"CUDA_SYNC\"") && cat.at[2] <= 'Z' ?
		       devices_place_traced(devices, event) :
		       NULL;
}

/* Whether the event has a category that is used on devices. */
bool devices_may_hold(struct devices *devices, const struct event *event);
/* Leaves it usable for the next file. */
void devices_forget(struct devices *devices);

#endif
