/* Frame names from perf's symbols, spelt as the usual flame graph tools spell them. */
#ifndef PERF_NAME_H
#define PERF_NAME_H

#include "parser.h"
#include "perf_line.h"

struct namer {
	const struct naming *naming;
	bool is_java; /* the sample's process is */
	struct tc_buf name, repaired;
};

/* The name of a sample's outermost frame, as a JSON string. */
void put_root_name(struct tc_buf *out, struct namer *namer, const struct header *header);
/* A frame's name and those inlined into it, outermost first: JSON strings, each after a comma. */
void put_frame_names(struct tc_buf *out, struct namer *namer, const struct frame *frame);

#endif
