#include "requests.h"

#include <stdlib.h>

/* Places cannot be removed one by one; this many empty ones are let be. */
#define SPARE_PLACES 1024

uint32_t new_request(struct requests *requests)
{
	uint32_t number = requests->first_free;

	if (number) {
		requests->first_free = requests->items[number].next;
	} else {
		number = (uint32_t)++requests->count;
		TC_GROW(requests->items, requests->capacity, requests->count + 1);
	}
	struct request *const request = &requests->items[number];

	*request =
		(struct request){ .queued = UNKNOWN, .issued = UNKNOWN, .origin = request->origin };
	request->origin.size = 0;
	requests->open_count++;
	requests->queued_count++;
	return number;
}

void free_request(struct requests *requests, uint32_t number)
{
	requests->items[number].next = requests->first_free;
	requests->first_free = number;
	requests->open_count--;
	requests->queued_count -= !requests->items[number].issues;
}

static void drop_empty_places(struct requests *requests)
{
	struct tc_intern used = { 0 };

	for (uint32_t old = 0; old < requests->places.count; old++) {
		const struct queue queue = requests->queues[old];

		requests->queues[old] = (struct queue){ 0 };
		if (queue.first)
			requests->queues[tc_intern(&used, tc_interned(&requests->places, old))] =
				queue;
	}
	tc_intern_free(&requests->places);
	requests->places = used;
}

void enqueue(struct requests *requests, struct place place, uint32_t number)
{
	if (requests->places.count > 2 * requests->open_count + SPARE_PLACES)
		drop_empty_places(requests);
	const uint32_t index = tc_intern(&requests->places, TC_BYTES(place));

	TC_GROW(requests->queues, requests->queues_capacity, index + (size_t)1);
	struct queue *const queue = &requests->queues[index];

	requests->items[number].next = 0;
	*(queue->first ? &requests->items[queue->last].next : &queue->first) = number;
	queue->last = number;
}

uint32_t first_at(const struct requests *requests, struct place place)
{
	const uint32_t index = tc_intern_find(&requests->places, TC_BYTES(place));

	return index == TC_NONE ? 0 : requests->queues[index].first;
}

void dequeue(struct requests *requests, struct place place, uint32_t number)
{
	struct queue *const queue =
		&requests->queues[tc_intern_find(&requests->places, TC_BYTES(place))];
	uint32_t *link = &queue->first, previous = 0;

	for (; *link != number; link = &requests->items[previous].next)
		previous = *link;
	*link = requests->items[number].next;
	if (queue->last == number)
		queue->last = previous;
}

uint64_t count_issued(const struct requests *requests)
{
	uint64_t count = 0;

	for (uint32_t index = 0; index < requests->places.count; index++)
		for (uint32_t number = requests->queues[index].first; number;
		     number = requests->items[number].next)
			count += requests->items[number].issues != 0;
	return count;
}

void free_requests(struct requests *requests)
{
	for (size_t number = 1; number <= requests->count; number++)
		tc_buf_free(&requests->items[number].origin);
	free(requests->items);
	free(requests->queues);
	tc_intern_free(&requests->places);
}
