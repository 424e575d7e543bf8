/* TensorFlow's timelines show each stream of a GPU as a process, which only its name tells. */
#ifndef TENSORFLOW_H
#define TENSORFLOW_H

#include "threads.h"

struct timeline_row {
	struct tc_str device, stream; /* digits; `stream` is empty in a row of several streams */
	bool is_repeat;		      /* the rows of the single streams have its events too */
	uint32_t host;		      /* a thread of the process that stands for all of the GPU's */
};

/* False unless the thread's process is named like "/device:GPU:0/stream:7 Compute". */
bool find_timeline_row(const struct threads *threads, uint32_t thread, struct timeline_row *row);

#endif
