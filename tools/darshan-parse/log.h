/* A log being read: its header, job and names (log.c), and then each module that is wanted. */
#ifndef LOG_H
#define LOG_H

#include "intern.h"
#include "region.h"

/* In the order of their slots. */
enum module { POSIX, MPIIO, LUSTRE, STDIO, DXT_POSIX, DXT_MPIIO, MODULES };

struct log {
	struct tc_tool *tool;
	bool wants_calls;
	struct region region;

	int64_t start, ranks;	/* of the job */
	uint64_t job_hash;	/* tells its records from another job's */
	bool is_partial;	/* some module that is wanted ran out of room */
	bool has_wrong_sizes;	/* its commonest sizes are corrupt */
	TC_MAP(uint32_t) files; /* by id: the number in `names` */
	struct tc_intern names; /* as JSON */
	struct tc_buf scratch;

	/* The module being read. */
	enum module module;
	uint32_t version;
};

/* What every module's record starts with, as its first two integers. */
struct subject {
	int64_t id;
	int64_t rank;	    /* negative if the record sums all ranks */
	struct tc_str file; /* as JSON; valid until the next subject */
};

void read_log(struct log *log);
void free_log(struct log *log);
struct subject subject_of(struct log *log, const char *record);

/* Each reads one record of the current module. */
void read_counters(struct log *log);
void read_stripes(struct log *log);
void read_segments(struct log *log);

#endif
