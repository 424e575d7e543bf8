#ifndef EXPLAIN_H
#define EXPLAIN_H

#include "usual.h"

/*
 * Says how much slower the run is than the runs of `level`, and what has grown on its path.
 * `level_name` stands before their time in a sentence.
 */
void explain(struct tc_buf *out, const struct tc_row *run, struct tc_rows level,
	     const char *level_name, struct margin margin);

#endif
