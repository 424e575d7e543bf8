/*
 * Times alone cannot order the events of one instant. The file's own order then decides: it is
 * taken to pair each end with the latest begin before it, and those pairs are kept where they can
 * be.
 */
#include "backlog.h"

#include <stdlib.h>

/* The order within an instant. */
enum turn { END_OF_EARLIER_BEGIN, BEGIN, END_OF_SAME_INSTANT };

struct backlog_lane {
	size_t open;	  /* its latest begin that no end has followed, plus 1 */
	bool is_shuffled; /* the file's order does not pair it */
};

struct backlog_entry {
	int64_t time, caller_end;
	size_t offset; /* of its text, so it also tells the file's order */
	/* For a begin: the time and the offset of its end, or else the greatest possible. */
	int64_t end_time;
	size_t end_offset;
	size_t outer;	     /* the begin that was open before this one, plus 1 */
	int64_t callees_end; /* for a begin: the latest end among the pairs within it */
	uint32_t size, thread, lane;
	struct tc_place name; /* within its text */
	char phase;
	uint8_t turn;
	bool is_chrome, keeps_place;
};

static struct tc_str name_of(const struct backlog *backlog, const struct backlog_entry *entry)
{
	return (struct tc_str){ backlog->texts.at + entry->offset + entry->name.offset,
				entry->name.size };
}

static void pair_in_file_order(struct backlog *backlog, struct backlog_entry *end,
			       struct backlog_lane *lane)
{
	struct backlog_entry *const begin = lane->open ? &backlog->entries[lane->open - 1] : NULL;

	if (!begin || begin->time > end->time ||
	    (tc_unquoted(name_of(backlog, end)).size &&
	     !tc_equal(name_of(backlog, begin), name_of(backlog, end)))) {
		lane->is_shuffled = true;
		return;
	}
	begin->end_time = end->time;
	begin->end_offset = end->offset;
	end->turn = begin->time == end->time ? END_OF_SAME_INSTANT : END_OF_EARLIER_BEGIN;
	lane->open = begin->outer;
	lane->is_shuffled |= begin->callees_end > end->time;
	if (lane->open) {
		struct backlog_entry *const outer = &backlog->entries[lane->open - 1];

		lane->is_shuffled |= begin->time < outer->time;
		outer->callees_end = TC_MAX(outer->callees_end, end->time);
	}
}

void backlog_add(struct backlog *backlog, const struct event *event, struct tc_str lane_key)
{
	const struct tc_record *const record = event->record;
	struct backlog_lane *const lane = TC_MAP_AT(&backlog->lanes, lane_key);

	TC_GROW(backlog->entries, backlog->capacity, backlog->count + 1);
	struct backlog_entry *const entry = &backlog->entries[backlog->count++];

	*entry = (struct backlog_entry){ .time = event->start,
					 .caller_end = event->caller_end,
					 .offset = backlog->texts.size,
					 .end_time = NEVER,
					 .end_offset = SIZE_MAX,
					 .outer = lane->open,
					 .callees_end = INT64_MIN,
					 .lane = backlog->lanes.latest,
					 .size = (uint32_t)record->text.size,
					 .thread = event->thread,
					 .name = record->places[record->layout->number_of[NAME]],
					 .phase = event->phase,
					 .turn = is_begin(event->phase) ? BEGIN :
									  END_OF_EARLIER_BEGIN,
					 .is_chrome = event->is_chrome };
	tc_put(&backlog->texts, record->text);
	if (entry->turn == BEGIN)
		lane->open = backlog->count;
	else
		pair_in_file_order(backlog, entry, lane);
}

/* Of the begins of one instant, the one that ends last is the outermost, and comes first. */
static int by_time(const void *first, const void *second)
{
	const struct backlog_entry *const a = first, *const b = second;

	if (a->keeps_place || b->keeps_place)
		return a->keeps_place == b->keeps_place ? TC_ORDER(a->offset, b->offset) :
							  b->keeps_place - a->keeps_place;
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

static void sort(struct backlog *backlog)
{
	for (size_t i = 0; i < backlog->count; i++) {
		const struct backlog_lane *const lane =
			&backlog->lanes.values[backlog->entries[i].lane];

		/* If the file was cut, its last begin has no end. */
		backlog->entries[i].keeps_place =
			!lane->is_shuffled &&
			(!lane->open ||
			 (!backlog->entries[lane->open - 1].outer &&
			  backlog->entries[lane->open - 1].callees_end == INT64_MIN));
	}
	qsort(backlog->entries, backlog->count, sizeof(*backlog->entries), by_time);
}

bool backlog_next(struct backlog *backlog, struct event *event)
{
	if (backlog->given == backlog->count) {
		backlog_free(backlog);
		return false;
	}
	if (!backlog->given)
		sort(backlog);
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
	tc_free(backlog->entries);
	TC_MAP_FREE(&backlog->lanes);
	tc_scanner_free(&backlog->scanner);
	*backlog = (struct backlog){ 0 };
}
