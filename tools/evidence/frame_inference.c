/* Frames without a timeline: each is a doFrame with the DrawFrames that start within it. */
#include "frames.h"

#include <stdlib.h>

#define SECOND INT64_C(1000000000)
/* A gap between ticks that is outside these is a pause or a repeat, and not the screen's period. */
#define LEAST_PERIOD (SECOND / 250)
#define MOST_PERIOD (SECOND / 47)
#define NEAR_TICKS ((size_t)16) /* on each side of a frame; a screen may change its rate */

/* The slices of one frame. */
struct stages {
	struct tc_interval whole, preparing;
	int64_t rendering, awaiting_buffer;
};

static int compare_times(const void *a, const void *b)
{
	return TC_ORDER(*(const int64_t *)a, *(const int64_t *)b);
}

static int compare_doings(const void *a, const void *b)
{
	const struct doing *const x = a, *const y = b;

	if (x->process != y->process)
		return TC_ORDER(x->process, y->process);
	if (x->time.start != y->time.start)
		return TC_ORDER(x->time.start, y->time.start);
	return x->role != y->role ? TC_ORDER(x->role, y->role) : TC_ORDER(x->depth, y->depth);
}

/* The median gap between the ticks around that time; 0 if there are fewer gaps than `least`. */
static int64_t gap_near(const struct times *ticks, int64_t time, size_t least)
{
	int64_t gaps[2 * NEAR_TICKS];
	size_t low = 0, count = 0;

	for (size_t high = ticks->count; low < high;) {
		const size_t middle = (low + high) / 2;

		if (ticks->at[middle] < time)
			low = middle + 1;
		else
			high = middle;
	}
	for (size_t i = low > NEAR_TICKS ? low - NEAR_TICKS : 1;
	     i < TC_MIN(low + NEAR_TICKS, ticks->count); i++) {
		const tc_wide gap = (tc_wide)ticks->at[i] - ticks->at[i - 1];

		if (gap >= LEAST_PERIOD && gap <= MOST_PERIOD)
			gaps[count++] = (int64_t)gap;
	}
	qsort(gaps, count, sizeof(*gaps), compare_times);
	return count >= least ? gaps[count / 2] : 0;
}

/*
 * Without vsyncs, the pace of the frames tells the period if it fits a common screen. Otherwise
 * 60 Hz is taken, which calls the fewest frames late.
 */
static int64_t period_at(const struct times *vsyncs, const struct times *starts, int64_t time)
{
	static const int64_t rates[] = { 60, 90, 120, 144 };
	const int64_t measured = gap_near(vsyncs, time, 3);
	const int64_t gap = measured ? measured : gap_near(starts, time, NEAR_TICKS / 2);

	for (size_t i = 0; i < TC_COUNT(rates); i++)
		if (llabs(gap * rates[i] - SECOND) < SECOND / 25)
			return SECOND / rates[i];
	return measured ? measured : SECOND / rates[0];
}

/* Takes the slices of the frame that starts with the first, and returns the next frame's first. */
static const struct doing *take_stages(struct stages *s, const struct doing *first,
				       const struct doing *end)
{
	const struct doing *next = first + 1;

	*s = (struct stages){ .whole = first->time };
	s->preparing = first->time;
	if (first->role == RENDERS) {
		s->preparing.end = s->preparing.start;
		s->rendering = tc_length(first->time);
	}
	for (; next < end; next++) {
		if (next->role != PREPARES && next->role != RENDERS)
			continue;
		if (next->time.start >= s->preparing.end + (next->role == RENDERS))
			break;
		if (next->role == RENDERS) {
			s->rendering += tc_length(next->time);
			s->whole.end = TC_MAX(s->whole.end, next->time.end);
		}
	}
	for (const struct doing *d = first; d < end && d->time.start < s->whole.end; d++)
		if (d->role == AWAITS_BUFFER && d->time.start >= s->whole.end - s->rendering)
			s->awaiting_buffer += tc_length(d->time);
	return next;
}

/*
 * A slow frame only queued if it would have fitted but for its wait for a buffer; or if it started
 * before the last one ended, and each thread still kept the screen's pace.
 */
static bool only_queued(const struct stages *s, int64_t last_end, int64_t period)
{
	return tc_length(s->whole) - s->awaiting_buffer <= period ||
	       (last_end > s->whole.start && s->preparing.end - last_end <= period &&
		s->rendering - s->awaiting_buffer <= period);
}

static void infer_for_process(struct drawing *d, struct dictionary *dictionary,
			      const struct doing *first, const struct doing *end)
{
	struct times starts = { 0 };
	int64_t last_end = INT64_MIN;

	for (const struct doing *slice = first; slice < end; slice++)
		if (slice->role == PREPARES)
			add_moment(&starts, slice->time.start);
	for (const struct doing *slice = first; slice < end;) {
		struct stages stages;

		if (slice->role != PREPARES && slice->role != RENDERS) {
			slice++;
			continue;
		}
		slice = take_stages(&stages, slice, end);
		struct frame frame = { first->process, .time = stages.whole,
				       .period =
					       period_at(&d->vsyncs, &starts, stages.whole.start) };

		if (tc_length(frame.time) > frame.period) {
			frame.is_apps_fault = !only_queued(&stages, last_end, frame.period);
			frame.cause =
				word_of(dictionary, frame.is_apps_fault ?
							    TC_STR("[\"app_deadline_missed\"]") :
							    TC_STR("[\"buffer_stuffing\"]"));
		}
		add_frame(d, frame);
		last_end = TC_MAX(last_end, frame.time.end);
	}
	tc_free(starts.at);
}

void infer_frames(struct drawing *d, struct dictionary *dictionary)
{
	if (!d->doing_count)
		return;
	qsort(d->doings, d->doing_count, sizeof(*d->doings), compare_doings);
	if (d->vsyncs.count)
		qsort(d->vsyncs.at, d->vsyncs.count, sizeof(*d->vsyncs.at), compare_times);
	for (size_t first = 0, end = 0; first < d->doing_count; first = end) {
		while (end < d->doing_count && d->doings[end].process == d->doings[first].process)
			end++;
		infer_for_process(d, dictionary, d->doings + first, d->doings + end);
	}
}
