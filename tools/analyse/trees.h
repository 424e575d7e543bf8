/* The call trees. There is one for each measure, since only like weights can be added. */
#ifndef TREES_H
#define TREES_H

#include "gather.h"
#include "pool.h"

struct trees {
	struct job *job;
	char **measure_of; /* by source: what its samples weigh, or NULL */
	struct tc_list measures;
};

void trees_init(struct trees *trees, struct job *job);
/* Learns a source's measure from a row of its samples. */
void trees_note_samples(struct trees *trees, size_t source, struct tc_str event,
			struct tc_str unit);
/* These start pipelines. The second needs the first's to have finished. */
void merge_trees(struct trees *trees, struct pool *pool, const struct shards *shards,
		 const char *folder);
void draw_trees(const struct trees *trees, struct pool *pool, const char *title,
		const char *folder);
void trees_free(struct trees *trees);

#endif
