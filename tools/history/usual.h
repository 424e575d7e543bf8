/* What a history says is usual, and whether a run is slower than that. Runs are as in runs.h. */
#ifndef USUAL_H
#define USUAL_H

#include "diagnose/lib/runs.h"

/* How far a time may exceed another. To be too slow, it must pass all three. */
struct margin {
	double share; /* of the shorter time */
	double least; /* in microseconds */
	double noise; /* a run's standard deviation, as a share; negative until it is known */
};

bool has_status(const struct tc_row *run, const char *status);
tc_row_test is_whole_and_timed;
double noise_of(struct tc_rows history);
double median_time(struct tc_rows runs);

/* The latest runs that passed, since the last one that set a new level. */
struct tc_rows usual_runs(struct tc_rows history, struct margin margin);
/* The usual runs at the time when they were fastest, to show a creep that they have followed. */
struct tc_rows best_runs(struct tc_rows history, struct margin margin);

bool exceeds(double time, struct tc_rows runs, struct margin margin);
/* The usual number of processes, if the run has fewer than chance explains; or else 0. */
double processes_missed(const struct tc_row *run, struct tc_rows usual);

#endif
