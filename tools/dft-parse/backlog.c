/*
 * Times alone cannot order the events of one instant. The file's own order then decides: it is
 * taken to pair each end with the latest begin before it, and those pairs are kept where they can
 * be.
 */
#include "backlog.h"

#include <stdlib.h>

/* The order within an instant. */
enum turn { END_OF_EARLIER_BEGIN, BEGIN, END_OF_SAME_INSTANT };

struct backlog_entry {
	int64_t time, caller_end;
	size_t offset; /* of its text, so it also tells the file's order */
	/* For a begin: the time and the offset of its end, or else the greatest possible. */
	int64_t end_time;
	size_t end_offset;
	size_t outer; /* the begin that was open before this one, plus 1 */
	uint32_t size, thread;
	struct tc_place name; /* within its text */
	char phase;
	uint8_t turn;
	bool is_chrome;
};

static struct tc_str name_of(const struct backlog *backlog, const struct backlog_entry *entry)
{
	return (struct tc_str){ backlog->texts.at + entry->offset + entry->name.offset,
				entry->name.size };
}

static void pair_in_file_order(struct backlog *backlog, struct backlog_entry *end, size_t *open)
{
	struct backlog_entry *const begin = *open ? &backlog->entries[*open - 1] : NULL;

	if (!begin || begin->time > end->time ||
	    (tc_unquoted(name_of(backlog, end)).size &&
	     !tc_equal(name_of(backlog, begin), name_of(backlog, end))))
		return;
	begin->end_time = end->time;
	begin->end_offset = end->offset;
	end->turn = begin->time == end->time ? END_OF_SAME_INSTANT : END_OF_EARLIER_BEGIN;
	*open = begin->outer;
}

void backlog_add(struct backlog *backlog, const struct event *event, struct tc_str lane)
{
	const struct tc_record *const record = event->record;
	const uint32_t lane_number = tc_intern(&backlog->lanes, lane);

	TC_GROW(backlog->open_by_lane, backlog->lanes_capacity, backlog->lanes.count);
	TC_GROW(backlog->entries, backlog->capacity, backlog->count + 1);
	size_t *const open = &backlog->open_by_lane[lane_number];
	struct backlog_entry *const entry = &backlog->entries[backlog->count++];

	*entry = (struct backlog_entry){ .time = event->start,
					 .caller_end = event->caller_end,
					 .offset = backlog->texts.size,
					 .end_time = NEVER,
					 .end_offset = SIZE_MAX,
					 .outer = *open,
					 .size = (uint32_t)record->text.size,
					 .thread = event->thread,
					 .name = record->places[record->layout->number_of[NAME]],
					 .phase = event->phase,
					 .turn = is_begin(event->phase) ? BEGIN :
									  END_OF_EARLIER_BEGIN,
					 .is_chrome = event->is_chrome };
	tc_put(&backlog->texts, record->text);
	if (entry->turn == BEGIN)
		*open = backlog->count;
	else
		pair_in_file_order(backlog, entry, open);
}

/* Of the begins of one instant, the one that ends last is the outermost, and comes first. */
static int by_time(const void *first, const void *second)
{
	const struct backlog_entry *const a = first, *const b = second;

	if (a->time != b->time)
		return TC_ORDER(a->time, b->time);
	if (a->turn != b->turn)
		return TC_ORDER(a->turn, b->turn);
	if (a->end_time != b->end_time)
		return TC_ORDER(b->end_time, a->end_time);
	if (a->end_offset != b->end_offset)
		return TC_ORDER(b->end_offset, a->end_offset);
	return TC_ORDER(a->offset, b->offset);
}

bool backlog_next(struct backlog *backlog, struct event *event)
{
	if (backlog->given == backlog->count) {
		backlog_free(backlog);
		return false;
	}
	if (!backlog->given)
		qsort(backlog->entries, backlog->count, sizeof(*backlog->entries), by_time);
	const struct backlog_entry *const entry = &backlog->entries[backlog->given++];

	backlog->record =
		event_rescan(&backlog->scanner,
			     (struct tc_str){ backlog->texts.at + entry->offset, entry->size });
	*event = (struct event){ .record = &backlog->record,
				 .thread = entry->thread,
				 .start = entry->time,
				 .dur = -1,
				 .caller_end = entry->caller_end,
				 .phase = entry->phase,
				 .is_chrome = entry->is_chrome };
	return true;
}

void backlog_free(struct backlog *backlog)
{
	tc_buf_free(&backlog->texts);
	free(backlog->entries);
	tc_intern_free(&backlog->lanes);
	free(backlog->open_by_lane);
	tc_scanner_free(&backlog->scanner);
	*backlog = (struct backlog){ 0 };
}
