/* Pairs up the collectives of the GPUs that work together. */
#ifndef GPU_MATCHING_H
#define GPU_MATCHING_H

#include "gpu.h"

/* GPUs that wait for each other: all of a job's, or one replica's. */
struct gpu_team {
	struct tc_rows devices;
	/* For each group's first collective, and for the rest: who came last, and the others' wait.
	 */
	struct tc_rows first, later;
	struct tc_rows own_waits; /* of each device, in the later collectives */
	bool by_totals;		  /* a row stands for all of a group's collectives */
};

struct gpu_teams {
	struct gpu_team *at;
	size_t count;
};

struct gpu_teams match_collectives(struct tc_job *job);
/* The rows of that kind of evidence which are of these devices, under their names. */
struct tc_rows evidence_of_gpus(struct tc_job *job, const char *kind, struct tc_rows devices);

#endif
