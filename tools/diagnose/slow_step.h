/* How slow steps are told from normal ones, on a thread or on a GPU. */
#ifndef SLOW_STEP_H
#define SLOW_STEP_H

#include "rule.h"

/* A loop is the steps of one name. One row may stand for many threads and consecutive steps. */
struct loop {
	const char *name;
	struct tc_rows steps;	  /* in order; a step's weight is its pace, higher if slower */
	struct tc_rows functions; /* the rows of kind step-part */
	struct clock clock;
	double norm; /* the pace of a normal step */
};

/* A stretch of a loop's `steps`, from `first` to before `end`, nearly all of which are slow. */
struct run {
	size_t first, end;
};

double first_step(const struct tc_row *row);
double last_step(const struct tc_row *row);
double find_norm(const struct loop *s);
bool next_run(const struct loop *s, struct run *run, double norm);

#endif
