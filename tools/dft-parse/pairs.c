#include "pairs.h"

#define MAX_IDLE_IDS 4096

struct timed_lane {
	struct lane lane;
	int64_t last_time;
	bool is_used;
};

struct paired_thread {
	struct timed_lane lane;
	struct interval {
		int64_t start, end;
	} * spans; /* the latest complete event and those around it, the outermost first */
	size_t span_count, spans_capacity;
};

static struct paired_thread *thread_of(struct pairs *pairs, const struct event *event)
{
	TC_GROW(pairs->threads, pairs->threads_capacity, event->thread + (size_t)1);
	return &pairs->threads[event->thread];
}

/* A begin and an end can pair only if they have the same key. */
static struct tc_str lane_key(struct pairs *pairs, const struct event *event)
{
	static const tc_field fields[] = { CAT, SCOPE, ID, ID2 };
	const struct tc_record *const record = event->record;
	const struct threads *const threads = &pairs->halves.writer->metadata->threads;

	if (is_on_thread(event->phase))
		return TC_BYTES(event->thread);
	pairs->key.size = 0;
	tc_put_char(&pairs->key, event->phase == 'S' || event->phase == 'F' ? 'S' : 'b');
	for (size_t i = 0; i < TC_COUNT(fields); i++) {
		tc_put(&pairs->key, tc_unquoted(tc_get(record, fields[i])));
		tc_put_char(&pairs->key, '\n');
	}
	/* Ranks reuse ids. */
	if (tc_has(record, ID2_LOCAL) || (!tc_has(record, ID2_GLOBAL) && !pairs->across_processes))
		tc_put(&pairs->key, TC_BYTES(threads->by_id.values[event->thread].process));
	return tc_content(&pairs->key);
}

static struct timed_lane *lane_of(struct pairs *pairs, const struct event *event)
{
	if (is_on_thread(event->phase))
		return &thread_of(pairs, event)->lane;
	if (!pairs->halves.asyncs && pairs->id_lanes.keys.count > MAX_IDLE_IDS)
		TC_MAP_FREE(&pairs->id_lanes);
	return TC_MAP_AT(&pairs->id_lanes, lane_key(pairs, event));
}

static void pair(struct pairs *pairs, const struct event *event)
{
	struct timed_lane *const timed = lane_of(pairs, event);

	/* A begin is not too late if no pair is open: whole pairs may come in any order. */
	pairs->too_late += timed->is_used && event->start < timed->last_time &&
			   !(is_begin(event->phase) &&
			     lane_is_at_rest(&timed->lane, &pairs->halves, event->start));
	timed->last_time = event->start;
	timed->is_used = true;
	if (is_begin(event->phase))
		lane_begin(&timed->lane, &pairs->halves, event);
	else
		lane_end(&timed->lane, &pairs->halves, event);
}

/* Forgets the complete events not around this time; gives the end of the innermost left. */
static int64_t end_of_span_around(struct paired_thread *thread, int64_t time)
{
	for (; thread->span_count; thread->span_count--) {
		const struct interval span = thread->spans[thread->span_count - 1];

		if (span.start <= time && time < span.end)
			return span.end;
	}
	return NEVER;
}

void pairs_see_span(struct pairs *pairs, const struct event *span)
{
	struct paired_thread *const thread = thread_of(pairs, span);
	const int64_t end = span->start + span->dur;

	lane_see_span(&thread->lane.lane, &pairs->halves, span);
	if (end >= end_of_span_around(thread, span->start))
		return;
	TC_GROW(thread->spans, thread->spans_capacity, thread->span_count + 1);
	thread->spans[thread->span_count++] = (struct interval){ span->start, end };
}

void pairs_add(struct pairs *pairs, struct event *event, bool must_wait)
{
	event->caller_end = event->phase == 'B' ?
				    end_of_span_around(thread_of(pairs, event), event->start) :
				    NEVER;
	if (must_wait)
		backlog_add(&pairs->backlog, event, lane_key(pairs, event));
	else
		pair(pairs, event);
}

void pairs_add_endless(struct pairs *pairs, struct event *span)
{
	struct paired_thread *const thread = thread_of(pairs, span);

	span->phase = 'B';
	span->caller_end = end_of_span_around(thread, span->start);
	lane_begin_endless(&thread->lane.lane, &pairs->halves, span);
}

static void pair_backlog(struct pairs *pairs)
{
	struct event event;

	while (backlog_next(&pairs->backlog, &event))
		pair(pairs, &event);
}

static void move_to_backlog(struct pairs *pairs, uint32_t *list)
{
	while (*list) {
		const uint32_t number = halves_unlink(&pairs->halves, list);
		const struct event event = halves_event(&pairs->halves, number);

		backlog_add(&pairs->backlog, &event, lane_key(pairs, &event));
		halves_drop(&pairs->halves, number);
	}
}

/* One process may end what another began. */
static void pair_across_processes(struct pairs *pairs)
{
	bool has_strays = false;

	TC_MAP_FOR (timed, &pairs->id_lanes) {
		lane_settle(&timed->lane, &pairs->halves);
		has_strays |= timed->lane.strays != 0;
	}
	if (!has_strays)
		return;
	pairs->across_processes = true;
	TC_MAP_FOR (timed, &pairs->id_lanes)
		move_to_backlog(pairs, &timed->lane.open);
	TC_MAP_FOR (timed, &pairs->id_lanes)
		move_to_backlog(pairs, &timed->lane.strays);
	TC_MAP_FREE(&pairs->id_lanes);
	pair_backlog(pairs);
	pairs->across_processes = false;
}

static void forget_threads(struct pairs *pairs)
{
	for (size_t i = 0; i < pairs->threads_capacity; i++)
		tc_free(pairs->threads[i].spans);
	tc_free(pairs->threads);
	pairs->threads = NULL;
	pairs->threads_capacity = 0;
}

void pairs_finish(struct pairs *pairs)
{
	pair_backlog(pairs);
	for (size_t i = 0; i < pairs->threads_capacity; i++)
		lane_finish(&pairs->threads[i].lane.lane, &pairs->halves);
	pair_across_processes(pairs);
	TC_MAP_FOR (timed, &pairs->id_lanes)
		lane_finish(&timed->lane, &pairs->halves);
	forget_threads(pairs);
	TC_MAP_FREE(&pairs->id_lanes);
}

void pairs_free(struct pairs *pairs)
{
	forget_threads(pairs);
	TC_MAP_FREE(&pairs->id_lanes);
	halves_free(&pairs->halves);
	backlog_free(&pairs->backlog);
	tc_buf_free(&pairs->key);
}
