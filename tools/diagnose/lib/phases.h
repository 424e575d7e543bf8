/* The critical path through spans, from the evidence of threads and of their phases. */
#ifndef TC_PHASES_H
#define TC_PHASES_H

#include "job_results.h"

/* A thread here is a row of kind thread-parts. Its `time` is its work, which leaves out waits. */
struct tc_phases {
	const struct tc_row *lead; /* the thread that the end waits for; NULL if there is none */
	struct tc_rows team;	   /* the threads that end their phases when it does, itself too */
	/* In order. Each has the process, work and parts (as members) of its latest thread. */
	struct tc_rows phases;
	struct tc_rows workers; /* the threads that make the lead's batches */

	struct tc_rows parts; /* of the latest threads; they add up to the run */
	struct tc_rows path;  /* the same, with the workers' parts for the waits for a batch */
};

const struct tc_phases *tc_phases(struct tc_job *job);
/* Rows as those of kind path-strip. There are none if the phases are too few to tell the time. */
struct tc_rows tc_phase_strip(struct tc_job *job, size_t steps);
/* The rows of the processes of the last run, where the traces hold several, one after another. */
struct tc_rows tc_in_last_run(struct tc_job *job, struct tc_rows rows);
/* The parts of a thread's time, as tc-evidence(1) describes them. */
struct tc_rows tc_parts_of(const struct tc_row *thread);
double tc_end_of(const struct tc_row *thread);
/* The work of an average thread of the team in one of the phases. */
double tc_mean_work(const struct tc_row *phase);

/* Whether a part is a wait for other ranks; and whether it is that or any other wait. */
tc_row_test tc_is_communication, tc_is_waiting;

#endif
