#include "requests.h"

uint32_t new_request(struct requests *requests)
{
	const uint32_t number = tc_new_node(&requests->queues);

	TC_GROW(requests->items, requests->capacity, number + (size_t)1);
	struct request *const request = &requests->items[number];

	*request =
		(struct request){ .queued = UNKNOWN, .issued = UNKNOWN, .origin = request->origin };
	request->origin.size = 0;
	requests->queued_count++;
	return number;
}

void free_request(struct requests *requests, uint32_t number)
{
	tc_free_node(&requests->queues, number);
	requests->queued_count -= !requests->items[number].issues;
}

void enqueue(struct requests *requests, struct place place, uint32_t number)
{
	struct tc_nodes *const queue = tc_keyed_at(&requests->queues, TC_BYTES(place));

	tc_link_node(&requests->queues, queue, queue->last, number);
}

uint32_t first_at(const struct requests *requests, struct place place)
{
	const struct tc_nodes *const queue = TC_MAP_FIND(&requests->queues.lists, TC_BYTES(place));

	return queue ? queue->first : 0;
}

void dequeue(struct requests *requests, struct place place, uint32_t number)
{
	struct tc_nodes *const queue = TC_MAP_FIND(&requests->queues.lists, TC_BYTES(place));
	uint32_t previous = 0;

	for (uint32_t at = queue->first; at != number; at = requests->queues.next[at])
		previous = at;
	tc_unlink_node(&requests->queues, queue, previous);
}

uint64_t count_issued(const struct requests *requests)
{
	uint64_t count = 0;

	TC_MAP_FOR (queue, &requests->queues.lists)
		for (uint32_t number = queue->first; number; number = requests->queues.next[number])
			count += requests->items[number].issues != 0;
	return count;
}

void free_requests(struct requests *requests)
{
	for (size_t number = 1; number < requests->capacity; number++)
		tc_buf_free(&requests->items[number].origin);
	tc_free(requests->items);
	tc_keyed_free(&requests->queues);
}
