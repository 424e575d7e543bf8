/* Which processes do the same work side by side, so that their times can be compared. */
#ifndef PEERS_H
#define PEERS_H

#include "diagnose/lib/job_results.h"

/*
 * The peers of the thread that the end waits for, itself included; or none. Each is a thread as in
 * phases.h. In folders of earlier releases each is a process, with its functions as its members.
 */
struct tc_rows find_peers(struct tc_job *job);

#endif
