/* Which processes do the same work, so that their times can be compared. */
#ifndef PEERS_H
#define PEERS_H

#include "job.h"

/* For each process, the number of the first of its peers, which may be itself. Free it. */
uint32_t *find_peers(const struct job *job);

#endif
