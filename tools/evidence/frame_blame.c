/* What held up a late frame: on its busiest thread, the deepest slice with most of the time. */
#include "frames.h"

#include <stdlib.h>

/* A thread that is in slices for less than one part in so many of a frame did not hold it up. */
#define LEAST_PART 3

/* The time within one frame of a thread's state, or of its slices of one family and depth. */
struct share {
	struct frame *frame;
	const struct doing *doing;
	int64_t time;
};

typedef TC_MAP(struct share) share_map;

/* The frames to blame come first, by process and time. */
static int compare_frames(const void *a, const void *b)
{
	const struct frame *const x = a, *const y = b;

	if (x->is_apps_fault != y->is_apps_fault)
		return x->is_apps_fault ? -1 : 1;
	if (x->process != y->process)
		return TC_ORDER(x->process, y->process);
	return x->time.start != y->time.start ? TC_ORDER(x->time.start, y->time.start) :
						TC_ORDER(y->time.end, x->time.end);
}

/* Frames overlap, and a moment counts only for the first. Returns how many are to be blamed. */
static size_t set_apart(struct drawing *d)
{
	size_t count = 0;

	qsort(d->frames, d->frame_count, sizeof(*d->frames), compare_frames);
	for (; count < d->frame_count && d->frames[count].is_apps_fault; count++) {
		struct frame *const frame = &d->frames[count];

		frame->own = frame->time;
		if (count && frame[-1].process == frame->process) {
			frame->own.start = TC_MAX(frame->own.start, frame[-1].own.end);
			frame->own.end = TC_MAX(frame->own.end, frame->own.start);
		}
	}
	return count;
}

static size_t first_to_end_after(const struct frame *frames, size_t count,
				 const struct doing *doing)
{
	size_t low = 0;

	for (size_t high = count; low < high;) {
		const size_t middle = (low + high) / 2;
		const struct frame *const frame = &frames[middle];

		if (frame->process != doing->process ? frame->process < doing->process :
						       frame->own.end <= doing->time.start)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void share_out(share_map *shares, struct frame *frames, size_t count,
		      const struct doing *doing, struct dictionary *dictionary)
{
	for (size_t i = first_to_end_after(frames, count, doing);
	     i < count && frames[i].process == doing->process &&
	     frames[i].own.start < doing->time.end;
	     i++) {
		const size_t key[] = { i, doing->tid, doing->is_state, doing->depth,
				       family_of(dictionary, doing->name) };
		struct share *const share = TC_MAP_AT(shares, TC_BYTES(key));

		if (shares->is_new)
			*share = (struct share){ &frames[i], doing, 0 };
		share->time += TC_MIN(frames[i].own.end, doing->time.end) -
			       TC_MAX(frames[i].own.start, doing->time.start);
	}
}

static void blame(const struct share *share)
{
	share->frame->slice = share->doing;
	share->frame->slice_time = share->time;
}

/* Whether the share is of the blamed slice's thread, and has most of that slice's time. */
static bool is_most_of_slice(const struct share *share)
{
	const struct frame *const frame = share->frame;

	return frame->slice && share->doing->tid == frame->slice->tid &&
	       share->time > frame->slice_time / 2;
}

void blame_frames(struct drawing *d, struct dictionary *dictionary)
{
	const size_t count = d->frame_count ? set_apart(d) : 0;
	share_map shares = { 0 };

	for (size_t i = 0; count && i < d->doing_count; i++)
		share_out(&shares, d->frames, count, &d->doings[i], dictionary);
	TC_MAP_FOR (share, &shares)
		if (!share->doing->is_state && share->time > share->frame->slice_time &&
		    share->time >= tc_length(share->frame->time) / LEAST_PART)
			blame(share);
	/* Each is measured against the outermost slice, so the time changes only afterwards. */
	TC_MAP_FOR (share, &shares) {
		if (!is_most_of_slice(share))
			continue;
		if (share->doing->is_state)
			share->frame->state = share->doing;
		else if (share->doing->depth > share->frame->slice->depth)
			share->frame->slice = share->doing;
	}
	TC_MAP_FOR (share, &shares)
		if (share->doing == share->frame->slice)
			blame(share);
	TC_MAP_FREE(&shares);
}
