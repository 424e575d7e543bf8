/* What the shards' lists of threads tell: the job's length, empty traces and split threads. */
#ifndef CENSUS_H
#define CENSUS_H

#include "shards.h"

struct census {
	int64_t start, end; /* of all spans; start > end if there are none */
	/* A thread whose spans are in two sources, in words; empty if there is none. */
	struct tc_buf split;
	struct tc_buf possible_split; /* the same where neither source names a host */
	struct tc_buf advice;	      /* the settings that would deal with either */
	bool has_split_process;
};

/* Also warns of each source that has no records. */
bool take_census(struct census *census, const struct job *job, const struct shards *shards);
/* Fails because of `split`. */
bool refuse_split(struct census *census, const struct job *job);
void census_free(struct census *census);

#endif
