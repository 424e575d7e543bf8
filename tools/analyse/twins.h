/* Traces with the same events in other bytes, as after jq or json.dump has saved one again. */
#ifndef TWINS_H
#define TWINS_H

#include "job.h"

/* Equal for twins. It is the sum of their threads' outlines, and 0 for a source without any. */
typedef uint64_t outline;

outline outline_of_thread(uint32_t process, uint32_t ids, int64_t count, int64_t start,
			  int64_t end);
/* Fails the run if two sources are twins. `outlines` has one for each source. */
void refuse_twins(struct job *job, const outline *outlines);

#endif
