/* How slow steps are told from normal ones, on a thread or on a GPU. */
#ifndef SLOW_STEP_H
#define SLOW_STEP_H

#include "rule.h"

/* The steps of one name. A row may stand for many threads, and for a stretch of steps. */
struct loop {
	const char *name;
	struct tc_rows steps;	  /* in order, each with its pace as its time */
	struct tc_rows functions; /* the rows of kind step-part */
	struct clock clock;
	double norm; /* the pace of a normal step */
};

/* Rows of `steps` that are slow, but for a few. */
struct run {
	size_t first, end;
};

double first_step(const struct tc_row *row);
double last_step(const struct tc_row *row);
double find_norm(const struct loop *s);
bool next_run(const struct loop *s, struct run *run, double norm);

#endif
