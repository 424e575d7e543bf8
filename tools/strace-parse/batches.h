/* Calls that return a count of messages or requests, and have the bytes in a list of those. */
#ifndef BATCHES_H
#define BATCHES_H

#include "arguments.h"
#include "parsers/lib/calls.h"

/* Of the first `count` messages of sendmmsg or recvmmsg. UNKNOWN if strace left some out. */
int64_t bytes_of_messages(struct tc_str args, int64_t count);

struct requests {
	enum tc_op op;		   /* TC_OP_OTHER unless all have the same */
	struct mention descriptor; /* its fd is UNKNOWN unless all have the same */
	int64_t size, offset;	   /* or UNKNOWN; only a single request has an offset */
};

/* The first `count` of io_submit. */
struct requests sum_requests(struct tc_str args, int64_t count);

#endif
