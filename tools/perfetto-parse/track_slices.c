/* Replays track events. A slice on a thread's own track is a span, and on any other an async. */
#include "track_events.h"
#include "write.h"

/* A begin's `track` has this bit for a legacy async or a state, even on a thread's track. */
#define NO_SPAN (UINT32_C(1) << 31)

/* Fills in what the track says. */
static struct record record_on(struct trace *trace, uint32_t number, int64_t ts)
{
	const struct track *const own = &trace->tracks.all[number & ~NO_SPAN];
	const struct lineage track = inherited(&trace->tracks, number & ~NO_SPAN);
	const bool is_threads = own->ids.tid != UNKNOWN && !(number & NO_SPAN);
	struct record record = { .kind = is_threads ? SPAN : ASYNC,
				 .pid = track.ids.pid,
				 .cpu = UNKNOWN,
				 .depth = UNKNOWN,
				 .has_track = !is_threads,
				 .track = text_of(trace, number & NO_SPAN ? 0 : track.name) };

	if (track.ids.tid != UNKNOWN) {
		record.task = task_at(&trace->tasks, track.ids.tid, ts);
		if (record.pid != UNKNOWN && record.task->pid != record.pid)
			set_pid(record.task, record.pid);
	}
	return record;
}

static void end_slice(struct trace *trace, const struct begin *begin, int64_t ts,
		      struct tc_str args, bool is_unfinished)
{
	struct record record = record_on(trace, begin->track, ts);

	record.name = begin->name;
	record.cat = text_of(trace, begin->cat);
	record.start = begin->start;
	record.end.ts = ts;
	record.is_unfinished = is_unfinished;
	record.depth = begin->depth;
	if (!record.track.size)
		record.track = begin->outermost_name;
	if (record.kind == SPAN && record.task)
		record.end = tc_end_moment(&record.task->slices.latest, begin->start.ts,
					   is_unfinished ? record.task->last_ts : ts);
	trace->args.size = 0;
	tc_put(&trace->args, begin->details);
	tc_put(&trace->args, args);
	record.args = tc_content(&trace->args);
	write_record(trace, &record);
}

static void pair(struct trace *trace, const struct track_item *item, const struct record *record,
		 int64_t ts, struct tc_str args)
{
	/* A thread may have several tracks of its own, and its calls nest across them. */
	const int64_t by_thread[] = { record->pid, record->task ? record->task->tid : 0 },
		      by_track[] = { item->track };
	const int64_t by_id[] = { item->id, item->cat, item->is_id_global ? UNKNOWN : record->pid };
	const bool is_span = record->kind == SPAN && record->task;
	const struct tc_str key = item->id ? TC_BYTES(by_id) :
				  is_span  ? TC_BYTES(by_thread) :
					     TC_BYTES(by_track);
	const struct tc_str name = text_of(trace, item->name);

	if (item->action == BEGIN) {
		push_begin(&trace->begins, key,
			   (struct begin){
				   .start = is_span ? tc_start_moment(&record->task->slices.latest,
								      ts) :
						      (struct tc_moment){ .ts = ts },
				   .track = item->track | (item->id ? NO_SPAN : 0),
				   .cat = item->cat,
				   .pair = item->pair,
				   .name = name,
				   .details = args });
		return;
	}
	const struct begin *const begin =
		item->pair && order_holds(&trace->tracks.all[item->track].order) ?
			pop_pair(&trace->begins, key, item->pair) :
			pop_begin(&trace->begins, key, is_span ? TC_STR("") : name);

	if (begin)
		end_slice(trace, begin, ts, args, false);
	else
		trace->notices.counts[UNPAIRED]++;
}

/* A state lasts until the next on its track. One without a name only ends the last. */
static void change_state(struct trace *trace, const struct track_item *item, int64_t ts,
			 struct tc_str args)
{
	const struct tc_str key = TC_BYTES(item->track);
	const struct begin *const last = pop_begin(&trace->begins, key, TC_STR(""));
	const bool is_threads = trace->tracks.all[item->track].ids.tid != UNKNOWN;

	if (last)
		end_slice(trace, last, ts, TC_STR(""), false);
	if (item->name)
		push_begin(&trace->begins, key,
			   (struct begin){ .start.ts = ts,
					   .track = item->track | (is_threads ? NO_SPAN : 0),
					   .cat = item->cat,
					   .name = text_of(trace, item->name),
					   .details = args });
}

void replay_track_event(struct trace *trace, int64_t ts, struct tc_str rest)
{
	const struct track_item item = take_track_item(&rest);
	struct record record = record_on(trace, item.track | (item.id ? NO_SPAN : 0), ts);

	if (record.task)
		record.task->last_ts = ts;
	if (item.action == BEGIN || item.action == END) {
		pair(trace, &item, &record, ts, rest);
		return;
	}
	if (item.action == STATE) {
		change_state(trace, &item, ts, rest);
		return;
	}
	record.name = item.action == COUNT && record.track.size ? record.track :
								  text_of(trace, item.name);
	record.cat = text_of(trace, item.cat);
	record.start.ts = ts;
	record.args = rest;
	record.is_counter = item.action == COUNT;
	record.has_track &= !record.is_counter;
	if (item.action != COMPLETE)
		record.kind = EVENT_RECORD;
	if (__builtin_add_overflow(ts, item.dur, &record.end.ts))
		trace->notices.counts[TIMELESS]++;
	else
		write_record(trace, &record);
}

void end_track_events(struct trace *trace, int64_t ts)
{
	for (const struct begin *begin; (begin = pop_any_begin(&trace->begins));) {
		trace->notices.counts[UNFINISHED]++;
		end_slice(trace, begin, ts, TC_STR(""), true);
	}
}
