/* Reads track events: the slices, instants and counters that a program writes for itself. */
#include "track_events.h"

#include <inttypes.h>

enum {
	TIME_DELTA_US = 1,
	CATEGORY_IDS = 3,
	LEGACY = 6,
	TYPE = 9,
	NAME_ID = 10,
	TRACK_UUID = 11,
	EXTRA_VALUES = 12,
	TIME_US = 16,
	CATEGORY_TEXTS = 22,
	NAME = 23,
	VALUE = 30,
	EXTRA_TRACKS = 31,
	DOUBLE_VALUE = 44,
	EXTRA_DOUBLE_TRACKS = 45,
	EXTRA_DOUBLE_VALUES = 46
};
enum {
	LEGACY_NAME_ID = 1,
	PHASE = 2,
	DURATION_US = 3,
	UNSCOPED_ID = 6,
	ID_SCOPE = 7,
	LOCAL_ID = 10,
	GLOBAL_ID = 11,
	PID_OVERRIDE = 18,
	TID_OVERRIDE = 19
};

struct reader {
	struct trace *trace;
	struct packet *packet;
	const struct message *event;
	struct message legacy, defaults;
};

static struct tc_str interned(const struct reader *r, enum table table, uint64_t id)
{
	const struct tc_str text = look_up(&r->trace->sequences, r->packet->sequence, table, id);

	r->trace->notices.counts[NAMELESS] += !text.at;
	return text;
}

static uint32_t name_of(const struct reader *r)
{
	const uint64_t id = has(r->event, NAME_ID) ? number_in(r->event, NAME_ID) :
						     number_in(&r->legacy, LEGACY_NAME_ID);

	return add_text(r->trace, id ? interned(r, EVENT_NAMES, id) : text_in(r->event, NAME));
}

/* Several are joined by commas, as in Chrome's JSON. */
static uint32_t category_of(const struct reader *r)
{
	struct repeated ids = repeated_in(r->event, CATEGORY_IDS),
			texts = repeated_in(r->event, CATEGORY_TEXTS);
	struct tc_buf *const joined = &r->trace->body;
	struct tc_str text;
	uint64_t id;

	for (joined->size = 0; joined->size <= MAX_TEXT; tc_put(joined, text)) {
		if (next_number(&ids, &id))
			text = interned(r, CATEGORIES, id);
		else if (!next_text(&texts, &text))
			break;
		if (joined->size)
			tc_put_char(joined, ',');
	}
	return add_text(r->trace, joined->size ? tc_content(joined) : TC_STR("track_event"));
}

static uint32_t track_named(const struct reader *r, uint64_t uuid)
{
	return track_by_uuid(&r->trace->tracks, uuid, r->packet->sequence->generation);
}

static uint32_t track_of(const struct reader *r)
{
	const struct message *const owner = has(r->event, TRACK_UUID) ? r->event : &r->defaults;
	const uint32_t thread = r->packet->sequence->thread_track;
	const uint32_t track = !has(owner, TRACK_UUID) && thread != TC_NONE ?
				       thread :
				       track_named(r, number_in(owner, TRACK_UUID));

	if (!has(&r->legacy, PID_OVERRIDE) && !has(&r->legacy, TID_OVERRIDE))
		return track;
	struct ids ids = inherited(&r->trace->tracks, track).ids;

	if (has(&r->legacy, PID_OVERRIDE))
		ids = (struct ids){ id_in(&r->legacy, PID_OVERRIDE), UNKNOWN, 0 };
	if (has(&r->legacy, TID_OVERRIDE))
		ids.tid = signed_in(&r->legacy, TID_OVERRIDE);
	return track_by_ids(&r->trace->tracks, ids);
}

static void read_async_id(const struct reader *r, struct track_item *item)
{
	const uint32_t field = has(&r->legacy, LOCAL_ID)  ? LOCAL_ID :
			       has(&r->legacy, GLOBAL_ID) ? GLOBAL_ID :
							    UNSCOPED_ID;
	struct tc_buf *const id = &r->trace->body;

	id->size = 0;
	tc_putf(id, "%" PRIx64 " ", number_in(&r->legacy, field));
	tc_put(id, text_in(&r->legacy, ID_SCOPE));
	item->id = add_text(r->trace, tc_content(id));
	item->is_id_global = field != LOCAL_ID;
}

/* A legacy phase is a letter of Chrome's JSON. */
static void read_action(const struct reader *r, struct track_item *item)
{
	const uint64_t type = number_in(r->event, TYPE), phase = number_in(&r->legacy, PHASE);

	item->action = type >= BEGIN && type <= STATE		    ? (enum action)type :
		       phase == 'B' || phase == 'b' || phase == 'S' ? BEGIN :
		       phase == 'E' || phase == 'e' || phase == 'F' ? END :
		       phase == 'X'				    ? COMPLETE :
		       phase == 'M'				    ? METADATA :
								      INSTANT;
	if (phase == 'b' || phase == 'e' || phase == 'S' || phase == 'F')
		read_async_id(r, item);
	if (item->action == COMPLETE)
		check_limit(r->trace,
			    !__builtin_mul_overflow(signed_in(&r->legacy, DURATION_US), 1000,
						    &item->dur) &&
				    item->dur >= 0,
			    "a slice's duration is negative or too long");
}

/* Old writers put the time inside the event. */
static void read_inner_time(const struct reader *r)
{
	struct sequence *const sequence = r->packet->sequence;
	uint64_t us = number_in(r->event, TIME_US);
	int64_t ns;

	if (has(r->event, TIME_DELTA_US)) {
		us = (uint64_t)sequence->thread_time_us + number_in(r->event, TIME_DELTA_US);
		sequence->thread_time_us = (int64_t)us;
	} else if (!has(r->event, TIME_US)) {
		return;
	}
	r->packet->has_time = !__builtin_mul_overflow((int64_t)us, 1000, &ns) &&
			      (has(r->event, TIME_US) || sequence->thread_track != TC_NONE);
	r->packet->time = (struct time){ clock_of(&r->trace->clocks, MONOTONIC, 0), ns };
}

static void put_counter_value(const struct reader *r, uint32_t number, uint64_t value,
			      bool is_double)
{
	struct tracks *const tracks = &r->trace->tracks;
	const struct track *const track = &tracks->all[number];
	struct tc_buf *const item = &r->trace->item;
	struct sum alone = { 0 };
	struct sum *const sum = track->is_incremental ?
					sum_of(tracks, number, r->packet->sequence->generation) :
					&alone;
	double real;

	TC_PUT(item, ",\"value\":");
	if (is_double) {
		memcpy(&real, &value, sizeof(real));
		sum->real += real;
		real = sum->real * (double)track->multiplier;
		memcpy(&value, &real, sizeof(real));
		put_double(item, value);
	} else {
		sum->whole += value;
		tc_put_wide(item, (tc_wide)(int64_t)sum->whole * track->multiplier, 0);
	}
}

/* Counters that are read along with another event, such as a thread's CPU time. */
static void read_extra_counters(const struct reader *r, uint32_t cat, bool are_doubles)
{
	const uint32_t field = are_doubles ? EXTRA_DOUBLE_TRACKS : EXTRA_TRACKS;
	struct repeated values =
		repeated_in(r->event, are_doubles ? EXTRA_DOUBLE_VALUES : EXTRA_VALUES);
	struct repeated uuids = repeated_in(has(r->event, field) ? r->event : &r->defaults, field);

	for (uint64_t value, uuid; (are_doubles ? next_bits : next_number)(&values, &value) &&
				   next_number(&uuids, &uuid);) {
		const struct track_item item = { COUNT, track_named(r, uuid), .cat = cat };

		put_track_item(start_item(r->trace, TRACK_EVENT), &item);
		put_counter_value(r, item.track, value, are_doubles);
		add_packet_item(r->trace, r->packet);
	}
}

/* Old writers name threads and processes in events, as Chrome's JSON does. */
static void read_metadata(const struct reader *r, const struct track_item *item)
{
	struct trace *const trace = r->trace;
	const struct tc_str value = text_of(
		trace, add_text(trace, first_annotation(trace, r->packet->sequence, r->event)));
	const struct tc_str name = text_of(trace, item->name);
	const struct ids ids = inherited(&trace->tracks, item->track).ids;
	const int64_t ts = time_near(trace, r->packet);

	if (TC_IS(name, "thread_name") && ids.tid != UNKNOWN)
		describe_thread(&trace->tasks, ts, ids, value);
	else if (TC_IS(name, "process_name") && ids.pid != UNKNOWN)
		describe_process(&trace->tasks, ts, ids, value, BY_PROGRAM);
}

static uint64_t pair_of(const struct reader *r, const struct track_item *item)
{
	struct trace *const trace = r->trace;

	if ((item->action != BEGIN && item->action != END) || item->id || !r->packet->has_time)
		return 0;
	struct edge edge = { r->packet->sequence->number, item->name, r->packet->time.ns };

	/* Until a snapshot explains its clock, a time is compared as it was written. */
	to_trace_time(&trace->clocks, r->packet->time, &edge.ts);
	return (item->action == BEGIN ? open_pair : close_pair)(
		&trace->pairs, &trace->tracks.all[item->track].order, edge);
}

void read_track_event(struct trace *trace, struct packet *packet)
{
	struct reader r;
	struct track_item item = { 0 };

	r.trace = trace;
	r.packet = packet;
	r.event = &packet->payload;
	decode_field(&r.legacy, r.event, LEGACY);
	decode(&r.defaults, tc_content(&packet->sequence->event_defaults), &trace->is_malformed);
	read_inner_time(&r);
	read_action(&r, &item);
	item.track = track_of(&r);
	item.name = name_of(&r);
	if (item.action == METADATA) {
		read_metadata(&r, &item);
		return;
	}
	item.cat = category_of(&r);
	item.pair = pair_of(&r, &item);
	put_track_item(start_item(trace, TRACK_EVENT), &item);
	if (item.action == COUNT) {
		const bool is_double = has(r.event, DOUBLE_VALUE);

		put_counter_value(&r, item.track,
				  number_in(r.event, is_double ? DOUBLE_VALUE : VALUE), is_double);
	}
	put_annotations(trace, &trace->item, packet->sequence, r.event);
	add_packet_item(trace, packet);
	read_extra_counters(&r, item.cat, false);
	read_extra_counters(&r, item.cat, true);
}
