/*
 * Android's frame timeline: when each frame was due, and when it came. An item holds the event's
 * kind, its cookie, and for a start the pid and the args.
 */
#include "write.h"

enum frame_event {
	EXPECTED_DISPLAY = 1,
	ACTUAL_DISPLAY,
	EXPECTED_SURFACE,
	ACTUAL_SURFACE,
	FRAME_END
};
enum { COOKIE = 1, TOKEN = 2, DISPLAY_TOKEN = 3, LAYER = 5 };
enum { NO_JANK = 1, NOT_ANIMATING = 2048, DISPLAY_OFF = 8192, POWER_MODE_CHANGE = 32768 };

/* The fields that a display's frames and a surface's have in different places. */
static const struct layout {
	uint32_t pid, present, on_time, jank;
} display = { 3, 4, 5, 7 }, surface = { 4, 6, 7, 9 };

static void put_jank(struct tc_buf *args, uint64_t mask)
{
	/* By bit. */
	static const char *const names[] = { NULL,
					     "surfaceflinger_scheduling",
					     "prediction_error",
					     "display_hal",
					     "surfaceflinger_cpu_deadline_missed",
					     "surfaceflinger_gpu_deadline_missed",
					     "app_deadline_missed",
					     "buffer_stuffing",
					     "unknown",
					     "surfaceflinger_stuffing",
					     "dropped",
					     "non_animating",
					     "app_resynced_jitter",
					     "display_not_on",
					     "display_mode_change",
					     "display_power_mode_change" };
	const uint64_t causes = mask & ~(uint64_t)NO_JANK;
	const bool is_unseen =
		causes == NOT_ANIMATING || causes == DISPLAY_OFF || causes == POWER_MODE_CHANGE;
	const char *before = is_unseen ? ",\"unseen_jank\":[" : ",\"jank\":[";

	for (uint32_t bit = 1; bit < 32; bit++) {
		if (!(mask >> bit & 1))
			continue;
		if (bit < TC_COUNT(names))
			tc_putf(args, "%s\"%s\"", before, names[bit]);
		else
			tc_putf(args, "%s\"type_%u\"", before, 1U << bit);
		before = ",";
	}
	if (!before[1])
		tc_put_char(args, ']');
}

static void put_outcome(struct tc_buf *args, const struct message *frame,
			const struct layout *layout)
{
	static const char *const presents[] = { NULL, "on_time", "late", "early", "dropped" };
	const uint64_t present = number_in(frame, layout->present);

	if (present && present < TC_COUNT(presents))
		tc_putf(args, ",\"present\":\"%s\"", presents[present]);
	if (has(frame, layout->on_time))
		tc_putf(args, ",\"on_time_finish\":%s",
			number_in(frame, layout->on_time) ? "true" : "false");
	put_jank(args, number_in(frame, layout->jank));
}

static void put_start(struct trace *trace, enum frame_event event, const struct message *frame)
{
	const struct layout *const layout = event < EXPECTED_SURFACE ? &display : &surface;
	struct tc_buf *const item = &trace->item;

	tc_put_varint(item, (uint32_t)id_in(frame, layout->pid));
	TC_PUT(item, ",\"token\":");
	tc_put_int(item, signed_in(frame, TOKEN));
	if (layout == &surface) {
		TC_PUT(item, ",\"display_token\":");
		tc_put_int(item, signed_in(frame, DISPLAY_TOKEN));
		TC_PUT(item, ",\"layer\":");
		tc_put_string(item, text_of(trace, add_text(trace, text_in(frame, LAYER))));
	}
	if (event == ACTUAL_DISPLAY || event == ACTUAL_SURFACE)
		put_outcome(item, frame, layout);
}

/* Each of an app's layers reports the same expectation. */
static bool is_repeated(struct trace *trace, const struct message *frame)
{
	const int64_t key[] = { id_in(frame, surface.pid), signed_in(frame, TOKEN) };
	const uint32_t known = trace->expected_frames.count;

	return tc_intern(&trace->expected_frames, TC_BYTES(key)) != known;
}

void read_frame(struct trace *trace, const struct packet *packet)
{
	enum frame_event event = EXPECTED_DISPLAY;
	struct message frame;

	while (event < FRAME_END && !has(&packet->payload, event))
		event++;
	decode_field(&frame, &packet->payload, event);
	struct tc_buf *const item = start_item(trace, FRAME);

	tc_put_varint(item, event);
	tc_put_varint(item, number_in(&frame, COOKIE));
	/* A start without a pid gives no record; it is kept so that its end is not unpaired. */
	if (event != FRAME_END && !(event == EXPECTED_SURFACE && is_repeated(trace, &frame)))
		put_start(trace, event, &frame);
	add_packet_item(trace, packet);
}

static void write_frame(struct trace *trace, const struct begin *begin, int64_t end,
			bool is_unfinished)
{
	struct tc_str args = begin->details;

	if (!args.size)
		return;
	const int64_t pid = (int32_t)take_varint(&args);

	trace->notices.counts[UNFINISHED] += is_unfinished;
	write_record(trace, &(struct record){ .kind = ASYNC,
					      .name = begin->name,
					      .cat = TC_STR("frame"),
					      .start = begin->start,
					      .end.ts = end,
					      .pid = pid,
					      .cpu = UNKNOWN,
					      .is_unfinished = is_unfinished,
					      .args = args });
}

void replay_frame(struct trace *trace, int64_t ts, struct tc_str item)
{
	const uint64_t event = take_varint(&item), cookie = take_varint(&item);
	const bool is_actual = event == ACTUAL_DISPLAY || event == ACTUAL_SURFACE;

	if (event != FRAME_END) {
		push_begin(&trace->frames, TC_BYTES(cookie),
			   (struct begin){ .start.ts = ts,
					   .name = is_actual ? TC_STR("actual_frame") :
							       TC_STR("expected_frame"),
					   .details = item });
		return;
	}
	const struct begin *const begin = pop_begin(&trace->frames, TC_BYTES(cookie), TC_STR(""));

	if (begin)
		write_frame(trace, begin, ts, false);
	else
		trace->notices.counts[UNPAIRED]++;
}

void end_frames(struct trace *trace, int64_t ts)
{
	for (const struct begin *begin; (begin = pop_any_begin(&trace->frames));)
		write_frame(trace, begin, ts, true);
}
