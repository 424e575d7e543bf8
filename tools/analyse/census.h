/* What the shards' lists of threads tell: the job's length, empty traces and split processes. */
#ifndef CENSUS_H
#define CENSUS_H

#include "shards.h"

struct census {
	int64_t start, end;  /* of all spans; start > end if there are none */
	struct shards joins; /* each has sources that seem to be files of one trace */
};

/* Also warns of each source that has no records, and fails if none has any. The caller frees
 * `joins`. */
bool take_census(struct census *census, struct job *job, const struct shards *shards);

#endif
