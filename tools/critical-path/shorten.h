/* --shorten: the change that makes the work which matches an expression shorter. */
#ifndef SHORTEN_H
#define SHORTEN_H

#include "replay.h"
#include "where/lib/expression.h"

/* Starts as { 0 }, but for the first two. */
struct shortening {
	struct graph *graph;
	double by;

	struct expression expression;
	bool has_matched;
	struct tc_buf piece;
};

/* False if the expression is wrong, which is misuse. */
bool read_shortening(struct shortening *s, const char *source);
struct change change_of(struct shortening *s);
void free_shortening(struct shortening *s);

#endif
