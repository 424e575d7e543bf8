/* Which request each block event is about. The kernel gives requests no ids. */
#ifndef PAIRING_H
#define PAIRING_H

#include "requests.h"

struct block_event {
	struct place place;
	uint64_t sectors;
	int64_t ts, error;
};

/* `rwbs` is the kernel's letters for a request, as "FWS". */
enum operation operation_of(struct tc_str rwbs);

/* These give the request, which is valid until the next call. */
struct request *insert_request(struct requests *requests, const struct block_event *event);
struct request *issue_request(struct requests *requests, const struct block_event *event);
void requeue_request(struct requests *requests, const struct block_event *event);
/* NULL if its issue was not seen. It is finished if nothing remains of it. */
const struct request *complete_request(struct requests *requests, const struct block_event *event);

#endif
