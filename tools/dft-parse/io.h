/* Which calls are I/O, and how many bytes they moved. */
#ifndef IO_H
#define IO_H

#include "event.h"

struct io {
	struct tc_str op; /* as padded JSON; empty if the call is not I/O */
	int64_t size;	  /* 0 if none or unknown */
};

/* Starts as { 0 }. */
struct io_calls {
	struct tc_intern names;
	uint8_t classes[256]; /* by the name's number */
};

bool is_libc_layer(struct tc_str cat);
struct io io_of(struct io_calls *calls, const struct event *event);

#endif
