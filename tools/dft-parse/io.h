/* Whether an event is I/O, and how many bytes it moved. */
#ifndef IO_H
#define IO_H

#include "event.h"
#include "parsers/lib/calls.h"

struct io {
	enum tc_op op;
	int64_t size; /* 0 if none or unknown */
};

struct io io_of(struct tc_calls *calls, const struct event *event);
/* The path among the parameters that DataCrumbs logs for an I/O call, as JSON; or empty. */
struct tc_str path_parameter(struct tc_calls *calls, const struct tc_record *record);

#endif
