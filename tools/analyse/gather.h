/* Reads the shards' small files of rows, and gives each row to its source. */
#ifndef GATHER_H
#define GATHER_H

#include "shards.h"

/* The rows of one file of every shard, in the order of the job's sources. */
struct rows {
	const struct job *job;
	struct tc_buf *by_source;
	struct tc_scanner scanner;
	tc_field part;

	size_t source; /* of the current row */
	struct tc_str rest;
	struct tc_record record;
};

bool rows_gather(struct rows *rows, const struct job *job, const struct shards *shards,
		 const char *file);
tc_field rows_want(struct rows *rows, const char *name);
bool rows_next(struct rows *rows);
void rows_free(struct rows *rows);

#endif
