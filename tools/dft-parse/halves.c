#include "halves.h"

uint32_t halves_keep(struct halves *halves, const struct event *event)
{
	const struct tc_record *const record = event->record;
	const struct tc_str name = tc_get(record, NAME);
	const uint32_t number = halves->first_free ? halves->first_free : (uint32_t)++halves->count;

	TC_GROW(halves->all, halves->capacity, halves->count + 1);
	struct half *const half = &halves->all[number];

	halves->first_free = half->next;
	halves->asyncs += !is_on_thread(event->phase);
	*half = (struct half){ .text = half->text,
			       .time = event->start,
			       .thread = event->thread,
			       .phase = event->phase,
			       .is_chrome = event->is_chrome,
			       .caller_end = event->caller_end };
	half->text.size = 0;
	tc_put(&half->text, record->text);
	half->name = (struct tc_str){ half->text.at + (name.at - record->text.at), name.size };
	return number;
}

struct event halves_event(struct halves *halves, uint32_t number)
{
	const struct half *const half = &halves->all[number];
	const size_t side = is_end(half->phase);

	halves->records[side] = event_rescan(&halves->scanners[side], tc_content(&half->text));
	return (struct event){ .record = &halves->records[side],
			       .kind = is_on_thread(half->phase) ? TC_SPAN : TC_ASYNC,
			       .thread = half->thread,
			       .start = half->time,
			       .dur = -1,
			       .caller_end = half->caller_end,
			       .phase = half->phase,
			       .is_chrome = half->is_chrome };
}

void halves_drop(struct halves *halves, uint32_t number)
{
	halves->asyncs -= !is_on_thread(halves->all[number].phase);
	halves_push(halves, &halves->first_free, number);
}

int64_t halves_end_time(const struct halves *halves, uint32_t begin)
{
	const struct half *const half = &halves->all[begin];

	if (half->end)
		return halves->all[half->end].time;
	return TC_MIN(half->caller_end,
		      halves->writer->metadata->threads.by_id.values[half->thread].last_time);
}

static void write_begin(struct halves *halves, uint32_t begin, int64_t end,
			const struct tc_record *closing)
{
	struct event event = halves_event(halves, begin);

	event.closing = closing;
	event.unfinished = !closing;
	if (__builtin_sub_overflow(end, event.start, &event.dur))
		tc_skip(halves->writer->tool, "this pair of events lasts more than 292 years");
	else
		write_event(halves->writer, &event);
	halves_drop(halves, begin);
}

void halves_write_pair(struct halves *halves, uint32_t begin, const struct event *end)
{
	halves->misnamed += !is_named(&halves->all[begin], end_name(end));
	write_begin(halves, begin, end->start, end->record);
}

void halves_write(struct halves *halves, uint32_t number)
{
	const uint32_t end = is_end(halves->all[number].phase) ? number : halves->all[number].end;

	if (!end) {
		halves->unfinished += !halves->all[number].is_settled;
		write_begin(halves, number, halves_end_time(halves, number), NULL);
		return;
	}
	struct event event = halves_event(halves, end);

	if (end != number) {
		halves_write_pair(halves, number, &event);
	} else {
		halves->unmatched++;
		event.kind = TC_EVENT;
		event.unmatched = true;
		write_event(halves->writer, &event);
	}
	halves_drop(halves, end);
}

void halves_free(struct halves *halves)
{
	for (size_t number = 1; number <= halves->count; number++)
		tc_buf_free(&halves->all[number].text);
	tc_free(halves->all);
	tc_scanner_free(&halves->scanners[0]);
	tc_scanner_free(&halves->scanners[1]);
}
