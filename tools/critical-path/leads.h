/*
 * --all: leads are what a cure would gain, found by replay. tc-diagnose makes findings of them.
 * Each kind of lead is a function, which writes records of kind lead. All times are less the
 * tracer's cost.
 */
#ifndef LEADS_H
#define LEADS_H

#include "replay.h"

/* What has less than this part of the run is not worth a replay. */
#define LEAST_PART 50

/* A program's time on the path. */
struct program_time {
	int64_t own[STATE_COUNT];
	int64_t all[STATE_COUNT]; /* with that of the programs that it starts */
};

struct inquiry {
	struct graph *graph;
	struct path *path;
	int64_t length, replayed; /* of the path, and of a replay that only takes the tracer out */
	struct program_time *times; /* by program */
};

void write_leads(struct graph *g, struct path *path);

/* A wrapper that execs the real program is one job with it. */
static inline struct tc_interval job_of(const struct graph *g, uint32_t program)
{
	return (struct tc_interval){ g->programs[program].life.start,
				     g->programs[program].process_end };
}

static inline int64_t life_of(const struct graph *g, uint32_t program)
{
	return tc_length(job_of(g, program));
}

int64_t sum_of_states(const int64_t times[STATE_COUNT]);
int64_t net_of(const struct graph *g, const struct piece *piece);
/* The nearest program above this one that is more than a fork, or else the first; 0 if there is
 * none. */
uint32_t starter_of(const struct graph *g, uint32_t program);

/* Starts a lead's record, whose gain is that of the change. Its facts follow, as members. */
struct tc_buf *begin_lead(const struct inquiry *q, const char *lead, struct change change,
			  int64_t count, int64_t time);
void end_lead(const struct inquiry *q);
void put_count(struct tc_buf *out, const char *key, int64_t count);
void put_time(struct tc_buf *out, const char *key, int64_t ns);

void find_command_leads(const struct inquiry *q);
void find_job_leads(const struct inquiry *q);
void find_late_leads(const struct inquiry *q);
void find_wait_leads(const struct inquiry *q);

#endif
