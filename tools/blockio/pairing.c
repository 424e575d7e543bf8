#include "pairing.h"

/* How many requests at one place are compared; so many at once are a sign of missing events. */
#define MAX_SEARCH 16
/* How far into a request to look for those that were merged into it: 4 MiB. */
#define MAX_MERGED_SECTORS 8192

/* Flushes have no sector, so each device has two made-up places for them. */
enum { FLUSHES_QUEUED, FLUSHES_ISSUED };

static enum operation operation_of(struct tc_str rwbs)
{
	/* An F before the operation asks for a flush first. */
	const size_t at = rwbs.size > 1 && rwbs.at[0] == 'F' && strchr("RWDFNZ", rwbs.at[1]);

	switch (rwbs.size ? rwbs.at[at] : 'N') {
	case 'R':
		return READ;
	case 'W':
		return WRITE;
	case 'D':
		return DISCARD;
	case 'F':
		return FLUSH;
	case 'Z':
		return rwbs.size > at + 1 && rwbs.at[at + 1] == 'A' ? APPEND : OTHER;
	default:
		return OTHER;
	}
}

/* Before Linux 4.8 a flush is an empty write that has the flag F, or no sector. */
void set_operation(struct block_event *event, struct tc_str rwbs)
{
	event->place.operation = operation_of(rwbs);
	event->is_empty_write = event->place.operation == WRITE && !event->sectors &&
				(rwbs.at[0] == 'F' || event->place.sector == UINT64_MAX);
	if (event->is_empty_write)
		event->place.operation = FLUSH;
}

static bool is_flush(const struct block_event *event)
{
	return event->place.operation == FLUSH;
}

static struct place place_of(const struct block_event *event, uint64_t flushes)
{
	struct place place = event->place;

	place.sector = is_flush(event) ? flushes : place.sector;
	return place;
}

enum wanted { SAME_LENGTH_ISSUED, ANY_ISSUED, NOT_ISSUED };

static uint32_t search(const struct requests *requests, struct place place, enum wanted wanted,
		       uint64_t sectors)
{
	uint32_t number = first_at(requests, place);

	for (size_t i = 0; number && i < MAX_SEARCH; i++, number = requests->queues.next[number]) {
		const struct request *const request = &requests->items[number];

		if ((request->issues == 0) == (wanted == NOT_ISSUED) &&
		    (wanted != SAME_LENGTH_ISSUED || request->remaining == sectors))
			return number;
	}
	return 0;
}

static uint32_t add(struct requests *requests, struct place place)
{
	const uint32_t number = new_request(requests);

	enqueue(requests, place, number);
	return number;
}

/*
 * All appends to a zone name its first sector, so each insert or issue is another request. Those
 * that are not yet issued wait at the next sector, where no zone starts.
 */
static bool is_append(const struct block_event *event)
{
	return event->place.operation == APPEND;
}

static struct place waiting_appends(const struct block_event *event)
{
	struct place place = event->place;

	place.sector++;
	return place;
}

/* A completion names the sector that the device chose. A zone's size is a power of two. */
static struct place zone_of(const struct requests *requests, const struct block_event *event)
{
	struct place zone = event->place;

	while (zone.sector && !search(requests, zone, ANY_ISSUED, 0))
		zone.sector &= zone.sector - 1;
	return zone;
}

static struct request *add_inserted(struct requests *requests, struct place place,
				    const struct block_event *event)
{
	const uint32_t number = add(requests, place);

	requests->items[number].queued = event->ts;
	requests->items[number].remaining = event->sectors;
	return &requests->items[number];
}

struct request *insert_request(struct requests *requests, const struct block_event *event)
{
	if (is_append(event))
		return add_inserted(requests, waiting_appends(event), event);
	const struct place place = place_of(event, FLUSHES_QUEUED);
	/* A request that the device turned away is inserted again. */
	uint32_t number = search(requests, place, SAME_LENGTH_ISSUED, event->sectors);

	if (!number && event->is_empty_write)
		number = first_at(requests, place);
	if (number)
		return &requests->items[number];
	/* One that was never issued from here has been merged into another. */
	number = is_flush(event) ? 0 : search(requests, place, NOT_ISSUED, 0);
	if (number) {
		dequeue(requests, place, number);
		free_request(requests, number);
	}
	return add_inserted(requests, place, event);
}

static uint32_t move_oldest(struct requests *requests, struct place queued, struct place issued)
{
	const uint32_t number = first_at(requests, queued);

	if (number) {
		dequeue(requests, queued, number);
		enqueue(requests, issued, number);
	}
	return number;
}

/*
 * A request may have grown at either end since its insert, and swallowed others. Of the inserts
 * that lie within it, the oldest is kept, and moved to its place.
 */
static uint32_t find_inserted(struct requests *requests, const struct block_event *event)
{
	const uint64_t reach = TC_MIN(event->sectors, MAX_MERGED_SECTORS);
	uint32_t oldest = search(requests, event->place, NOT_ISSUED, 0);
	struct place place = event->place;

	if (oldest && requests->items[oldest].remaining >= event->sectors)
		return oldest;
	oldest = 0;
	for (uint64_t i = 0; i < reach && requests->queued_count > (oldest != 0);
	     i++, place.sector++) {
		const uint32_t number = search(requests, place, NOT_ISSUED, 0);

		if (!number || requests->items[number].remaining > event->sectors - i)
			continue;
		const bool is_older =
			!oldest || requests->items[number].queued < requests->items[oldest].queued;

		dequeue(requests, place, number);
		if (oldest)
			free_request(requests, is_older ? oldest : number);
		oldest = is_older ? number : oldest;
	}
	if (oldest)
		enqueue(requests, event->place, oldest);
	return oldest;
}

struct request *issue_request(struct requests *requests, const struct block_event *event)
{
	const struct place place = place_of(event, FLUSHES_ISSUED);
	uint32_t number;

	if (is_flush(event))
		number = move_oldest(requests, place_of(event, FLUSHES_QUEUED), place);
	else if (is_append(event))
		number = move_oldest(requests, waiting_appends(event), place);
	else if (!(number = search(requests, place, SAME_LENGTH_ISSUED, event->sectors)))
		number = find_inserted(requests, event);
	if (!number)
		number = add(requests, place);
	struct request *const request = &requests->items[number];

	requests->queued_count -= !request->issues;
	if (!request->issues++)
		request->sector = event->place.sector;
	else if (request->queued == UNKNOWN)
		request->queued = request->issued;
	request->issued = event->ts;
	request->remaining = event->sectors;
	return request;
}

/* Only flushes and appends need this: other requests are found by sector when they are reissued. */
void requeue_request(struct requests *requests, const struct block_event *event)
{
	const struct place issued = place_of(event, FLUSHES_ISSUED);
	uint32_t newest = is_flush(event) || is_append(event) ? first_at(requests, issued) : 0;

	if (!newest)
		return;
	for (size_t i = 0; requests->queues.next[newest] && i < MAX_SEARCH; i++)
		newest = requests->queues.next[newest];
	dequeue(requests, issued, newest);
	if (is_append(event))
		free_request(requests, newest);
	else
		enqueue(requests, place_of(event, FLUSHES_QUEUED), newest);
}

const struct request *complete_request(struct requests *requests, const struct block_event *event)
{
	struct place place =
		is_append(event) ? zone_of(requests, event) : place_of(event, FLUSHES_ISSUED);
	uint32_t number = search(requests, place, SAME_LENGTH_ISSUED, event->sectors);

	if (!number && !is_append(event))
		number = search(requests, place, ANY_ISSUED, 0);
	if (!number)
		return NULL;
	struct request *const request = &requests->items[number];
	const uint64_t sectors = TC_MIN(event->sectors, request->remaining);

	dequeue(requests, place, number);
	request->remaining -= sectors;
	request->done += event->error ? 0 : sectors;
	request->error = request->error ? request->error : event->error;
	place.sector += sectors;
	if (request->remaining)
		enqueue(requests, place, number);
	else
		free_request(requests, number);
	return request;
}
