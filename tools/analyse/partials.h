/* The pipeline that reads a shard once, and leaves a partial of every result in its folder. */
#ifndef PARTIALS_H
#define PARTIALS_H

#include "shards.h"

/* A summary that becomes NAME.ndjson. */
struct view {
	const char *name;
	const char *options; /* members for tc-groupby --summary; BUCKET stands for --bucket */
	const char *rows;    /* a test for the rows to keep, or NULL for all */
};

/* The list ends with { 0 }. */
extern const struct view views[];

/*
 * Besides the views' partials, it leaves the rows `processes` and, as the parser has such records,
 * `span-tree`, `sample-tree`, `span-evidence` and `scheduler-evidence`.
 */
pipeline *plan_partials(const struct shard *shard, const struct settings *s);

#endif
