/* What ties a call to other threads and to peers: the facts from which tc-critical-path starts. */
#ifndef TIES_H
#define TIES_H

#include "files.h"

struct ties {
	struct tc_str action;	/* a padded word */
	int64_t address, child; /* or UNKNOWN */
	bool is_shared;		/* the futex at the address, between processes */
	struct tc_str peer;
	bool is_served; /* the socket is a server's, and `peer` is its own address */
	bool has_no_delay;
};

/* One run's. Starts as { 0 }. */
struct peers {
	struct tc_intern names;
	struct tc_buf name, scratch;
};

/* From a call's arguments and result, which may be UNKNOWN. Call it after end_access. */
void follow_ties(struct ties *ties, struct peers *peers, struct descriptors *table, enum tie tie,
		 const struct line *line, const struct access *access);
void free_peers(struct peers *peers);

#endif
