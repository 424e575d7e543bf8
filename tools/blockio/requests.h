/* The block requests that are under way, in a queue for each place on a device. */
#ifndef REQUESTS_H
#define REQUESTS_H

#include "parsers/lib/keyed.h"
#include "tc.h"

#define UNKNOWN INT64_MIN

enum operation { READ, WRITE, APPEND, DISCARD, FLUSH, OTHER };

/* A key, so it has no padding. */
struct place {
	uint64_t sector;
	uint32_t device; /* its number in its trace */
	uint32_t operation;
};

struct request {
	uint64_t sector;	  /* where it began */
	uint64_t remaining, done; /* in sectors; `done` omits those that failed */
	int64_t queued, issued;	  /* each may be UNKNOWN */
	int64_t issues, error;
	struct tc_buf origin; /* JSON members: the task that it came from */
};

/* Starts as { 0 }. Requests are numbered from 1, so that 0 is none. */
struct requests {
	struct tc_keyed queues; /* by place, the oldest first */
	struct request *items;
	size_t capacity;
	size_t queued_count; /* how many are not yet issued */
};

/* Gives a new request, which is in no queue. It may move the others. */
uint32_t new_request(struct requests *requests);
void free_request(struct requests *requests, uint32_t number);
void enqueue(struct requests *requests, struct place place, uint32_t number);
/* The oldest request at the place, or 0. */
uint32_t first_at(const struct requests *requests, struct place place);
/* The time this takes grows with the requests ahead of it. */
void dequeue(struct requests *requests, struct place place, uint32_t number);
/* How many are issued and not complete. */
uint64_t count_issued(const struct requests *requests);
void free_requests(struct requests *requests);

#endif
