/* Which processes do the same work side by side, so that their times can be compared. */
#ifndef PEERS_H
#define PEERS_H

#include "diagnose/lib/job_results.h"

/* Splits these rows of job->processes into sets of peers, and gives a sum for each set. */
struct tc_rows find_peers(struct tc_job *job, struct tc_rows processes);

#endif
