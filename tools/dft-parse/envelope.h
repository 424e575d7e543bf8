/* What the object around "traceEvents" says of them, before them or after. */
#ifndef ENVELOPE_H
#define ENVELOPE_H

#include "parsers/lib/parser.h"

#define LONGEST_HOST 256
#define LONGEST_MODEL 96

/* Starts as { 0 }. */
struct envelope {
	int64_t base; /* nanoseconds to add to every time */
	int64_t rank;
	int64_t world_size;	     /* 0 if it is not given */
	char host[2 * LONGEST_HOST]; /* as padded JSON, or empty */
	bool has_base, has_rank;
	bool is_kineto;		   /* written by PyTorch's profiler */
	char model[LONGEST_MODEL]; /* of the GPUs, as JSON; or empty */
	bool has_mixed_models;
};

#endif
