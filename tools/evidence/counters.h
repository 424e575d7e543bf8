/*
 * Darshan's counters, a part of the topic io. counters.c holds those of one log by file and rank;
 * counted_run.c turns them into wall time, and counted_calls.c into rows like those of spans.
 */
#ifndef COUNTERS_H
#define COUNTERS_H

#include "io.h"

#define HISTOGRAM_BINS 10
#define FILE_OPS (METADATA + 1)

/* MPI-IO lies over POSIX, and stdio beside both. */
enum module { POSIX, MPIIO, STDIO, MODULES };

/* All ranks' calls of one op. Times here are in nanoseconds. */
struct op_counters {
	double count, bytes, time, histogram[HISTOGRAM_BINS];
	double out_of_order; /* those that start before the end of the one before, or come first */
	double end;	     /* of the last byte */
	bool has_order;
};

/* What one rank did with a file in one module. */
struct visit {
	word rank; /* 0 if it is the sum of all ranks */
	uint32_t file, module;
	double time[FILE_OPS], bytes;
};

static inline double time_of(const struct visit *visit)
{
	return visit->time[READ] + visit->time[WRITE] + visit->time[METADATA];
}

struct module_counters {
	struct op_counters ops[FILE_OPS];
	double opens, stats, collective, misaligned, alignment;
	double ranks;
	bool is_reduced;
	double slowest_time; /* as a reduced record states it */
	struct visit slowest;
	double wall; /* its part of the run */
};

static inline double bytes_of(const struct module_counters *m)
{
	return m->ops[READ].bytes + m->ops[WRITE].bytes;
}

struct counted_file {
	word path, target; /* the target only if it has one stripe */
	double stripes;
	struct module_counters modules[MODULES];
};

struct counters {
	const struct io_words *words;
	bool has_job, is_partial;
	word source;
	double run_time, ranks;
	TC_MAP(struct counted_file) files;
	TC_MAP(struct visit) visits;
};

/* False if the record is not from a Darshan log. The job's record comes first. */
bool add_counters(struct pass *p, struct counters *s, const struct item *record);
/* Adds the rows of the log that is held, and forgets it. */
void end_counters(struct pass *p, struct counters *s);
void free_counters(struct counters *s);

void count_run(struct pass *p, struct counters *s);
/* `wall` is each op's part of the run. */
void count_calls(struct pass *p, const struct counters *s, const struct counted_file *file,
		 enum module module, const double wall[FILE_OPS]);
/* About how many ranks move the bytes, as opposed to only opening the file. */
double busy_ranks(const struct module_counters *m);
/* An estimate as a whole number that a table can add up. */
int64_t rounded(double number);

#endif
