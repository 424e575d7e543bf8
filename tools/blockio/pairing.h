/* Which request each block event is about. The kernel gives requests no ids. */
#ifndef PAIRING_H
#define PAIRING_H

#include "requests.h"

struct block_event {
	struct place place;
	uint64_t sectors;
	int64_t ts, error;
	bool is_empty_write; /* which asks for a flush; several such may be served by one */
};

/* `rwbs` is the kernel's letters for a request, as "FWS". The event has its sectors already. */
void set_operation(struct block_event *event, struct tc_str rwbs);

/* These give the request, which is valid until the next call. */
struct request *insert_request(struct requests *requests, const struct block_event *event);
struct request *issue_request(struct requests *requests, const struct block_event *event);
void requeue_request(struct requests *requests, const struct block_event *event);
/* NULL if its issue was not seen. It is finished if nothing remains of it. */
const struct request *complete_request(struct requests *requests, const struct block_event *event);

#endif
