#include "walk.h"

#include "merge.h"

/* Tracers that count microseconds round a start down and a length up. In nanoseconds. */
#define ROUNDING 2000

struct walk {
	struct tc_nest *nest;
	struct tc_span *open; /* outermost first */
	size_t depth, capacity;
	uint64_t crossings; /* a crossing starts within a span and ends after it */

	/* The current thread's crossings that rounding cannot explain. */
	uint64_t within_files, across_files;
	uint32_t files[2]; /* the two files of one such crossing */
};

/* The midpoint decides, so a child that clock rounding lets overhang still has its parent. */
static bool is_parent(const struct tc_span *open, const struct tc_span *span,
		      const struct tc_lane *lane)
{
	if (open->end > span->end || open->end < span->start) /* as nearly always */
		return open->end > span->end;
	const int64_t before = open->end - span->start, after = span->end - open->end;

	if (before != after)
		return before > after;
	return span->end > span->start ? tc_is_outer(open, span, lane) :
					 open->hints.end_order > span->hints.start_order;
}

static void note_crossing(struct walk *w, const struct tc_span *open, const struct tc_span *span)
{
	if (open->end - span->start <= ROUNDING || span->end - open->end <= ROUNDING)
		return;
	if (open->source == span->source) {
		w->within_files++;
	} else if (!w->across_files++) {
		w->files[0] = TC_MIN(open->source, span->source);
		w->files[1] = TC_MAX(open->source, span->source);
	}
}

static void close_until_parent(struct walk *w, const struct tc_span *span)
{
	const struct tc_lane *const lane = &w->nest->store.lanes[span->thread];
	bool crosses = false;

	if (lane->keeps_depths)
		w->depth = TC_MIN(w->depth, (uint32_t)span->hints.depth);
	for (; w->depth; w->depth--) {
		const struct tc_span *const open = &w->open[w->depth - 1];

		if (TC_UNLIKELY((span->start < open->end) & (open->end < span->end)) &&
		    !lane->keeps_depths) {
			crosses = true;
			note_crossing(w, open, span);
		}
		if (is_parent(open, span, lane))
			break;
	}
	w->crossings += crosses;
}

/* More crossings across a thread's files than within them mean that two runs share its ids. */
static void end_thread(struct walk *w)
{
	const struct tc_nest *const nest = w->nest;

	if (w->across_files > w->within_files) {
		const struct tc_str a = tc_unquoted(tc_interned(&nest->sources, w->files[0]));
		const struct tc_str b = tc_unquoted(tc_interned(&nest->sources, w->files[1]));
		const struct tc_str tid =
			tc_thread_value(&nest->threads, w->open[0].thread, TC_TID);

		tc_tell(&nest->tool->log, (struct tc_message){ TC_FAILURE, .code = TC_TWO_RUNS },
			"two runs have the same ids: the calls of thread %.*s in %.*s cross those in %.*s; "
			"give --apart to tc-dft-parse and to this tool, or use tc-analyse",
			TC_SHOW(tid), (int)a.size, a.at, (int)b.size, b.at);
	}
	w->depth = w->within_files = w->across_files = 0;
}

uint64_t tc_nest_walk(struct tc_nest *nest, uint32_t hand)
{
	struct walk w = { .nest = nest, .open = tc_zeroed(1, sizeof(*w.open)), .capacity = 1 };
	struct tc_merge merge;
	struct tc_str payload;

	tc_merge_init(&merge, &nest->store, hand);
	for (const struct tc_span *span; (span = tc_merge_next(&merge, &payload));) {
		if (w.depth && w.open[0].thread != span->thread)
			end_thread(&w);
		close_until_parent(&w, span);
		TC_GROW(w.open, w.capacity, w.depth + 1);
		w.open[w.depth] = *span;
		nest->settings.visit(
			nest->settings.context,
			&(struct tc_nested){
				span->thread, w.depth++, { span->start, span->end }, payload });
	}
	if (w.depth)
		end_thread(&w);
	tc_merge_free(&merge);
	tc_free(w.open);
	return w.crossings;
}
