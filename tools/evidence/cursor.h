/* Where a thread is in an open file, to tell whether a transfer goes back. */
#ifndef CURSOR_H
#define CURSOR_H

#include "parsers/lib/calls.h"

enum order { ORDER_UNKNOWN, FORWARD, BACKWARD, ORDERS };

/* Starts as { 0 }. */
struct cursor {
	bool saw_open, has_position, has_end;
	bool saw_seek; /* so the trace does record seeks */
	int64_t position, end_of_last, fd;
};

#define NOT_GIVEN INT64_MIN

/* What the trace says of a call. Any number may be NOT_GIVEN. */
struct call {
	enum tc_position effect;
	int64_t fd, result, offset, whence;
};

/* Follows an open, a close or a seek. Other calls change nothing. */
void follow_metadata(struct cursor *cursor, const struct call *call);
/* Follows a read or a write, and says where it starts against the end of the one before. */
enum order follow_transfer(struct cursor *cursor, const struct call *call, int64_t size);

#endif
