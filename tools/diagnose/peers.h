/* Which processes do the same work side by side, so that their times can be compared. */
#ifndef PEERS_H
#define PEERS_H

#include "diagnose/lib/job_results.h"

/* A sum for each set of peers, whose parts are among those rows of the job's processes. */
struct tc_rows find_peers(struct tc_job *job, struct tc_rows processes);

#endif
