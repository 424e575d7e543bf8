/* What the object around "traceEvents" says of them, before them or after. */
#ifndef ENVELOPE_H
#define ENVELOPE_H

#include "parsers/lib/parser.h"

/* Starts as { 0 }. */
struct envelope {
	int64_t base; /* nanoseconds to add to every time */
	int64_t rank;
	int64_t world_size; /* 0 if it is not given */
	bool has_base, has_rank;
	bool is_kineto; /* written by PyTorch's profiler */
};

#endif
