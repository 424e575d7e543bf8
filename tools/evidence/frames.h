/* What the files about Android's frames share. frames.c gathers it, and the others judge it. */
#ifndef FRAMES_H
#define FRAMES_H

#include "dictionary.h"
#include "selftime/lib/interval.h"

/* A slice's part in making a frame. */
enum role { NO_ROLE, PREPARES, RENDERS, AWAITS_BUFFER };

/* A slice of a thread that draws, or a state in which any thread does not run. */
struct doing {
	word process, tid, name;
	uint32_t depth;
	enum role role;
	bool is_state, on_render_thread;
	struct tc_interval time;
};

struct frame {
	word process, process_name;
	word cause; /* an array of Android's causes; 0 if it was on time */
	bool is_apps_fault;
	struct tc_interval time;
	int64_t period; /* of the screen; 0 in a frame timeline, which brings its own verdicts */

	/* blame_frames fills in the rest, for frames that are the app's fault. */
	struct tc_interval own; /* the part after the end of every earlier such frame */
	const struct doing *slice, *state;
	int64_t slice_time;
};

struct times {
	int64_t *at;
	size_t count, capacity;
};

struct drawing {
	struct frame *frames;
	struct doing *doings;
	size_t frame_count, frame_capacity, doing_count, doing_capacity;
	struct times vsyncs;
};

static inline void add_frame(struct drawing *d, struct frame frame)
{
	TC_GROW(d->frames, d->frame_capacity, d->frame_count + 1);
	d->frames[d->frame_count++] = frame;
}

static inline void add_moment(struct times *times, int64_t time)
{
	TC_GROW(times->at, times->capacity, times->count + 1);
	times->at[times->count++] = time;
}

/* For a trace without a frame timeline: makes frames of the slices, and judges them. */
void infer_frames(struct drawing *d, struct dictionary *dictionary);
/* Finds the slice that held up each frame, and its thread's state if it mostly did not run. */
void blame_frames(struct drawing *d, struct dictionary *dictionary);

#endif
