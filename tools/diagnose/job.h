/* What a results folder says. Strings are from words.h, or NULL if absent; times are in ns. */
#ifndef JOB_H
#define JOB_H

#include "tc.h"

/* The kinds of row that tc-evidence(1) describes; and the job's functions, by real name. */
enum topic {
	FORK,
	LAYER,
	FUNCTION,
	ROOT,
	IO,
	PROCESS_IO,
	STEPS,
	STEP,
	STEP_PART,
	STATE,
	FRAME,
	JOB_FUNCTION,
	JOB_FILE, /* only without evidence */
	TOPICS,
};

struct row {
	double count, time, usual, longest;
	uint32_t process; /* its number, if the row is of one */
	const char *cat, *name, *op, *order, *file, *step, *comm, *caller, *child;
	const char *cause; /* of a late frame; several are joined by ", " */
	int64_t size, index;

	const char *example; /* a real name of the row's family */
	bool several;	     /* it has others */
	const char *thread;  /* a test for tc-where: the thread that has the example */
};

struct rows {
	struct row *at;
	size_t count, capacity;
};

#define FOR_ROWS(r, rows)                                                                          \
	for (const struct row *(r) = (rows).at; (r) && (r) < (rows).at + (rows).count; (r)++)

struct process {
	const char *host, *source, *pid, *rank, *ppid, *name;
	const char *test;		      /* for tc-where */
	double traced, start;		      /* its self time, and when it began */
	struct rows layers, functions, roots; /* its share of the job's */
};

struct job {
	const char *folder; /* absolute */
	struct rows rows[TOPICS];
	struct process *processes;
	size_t process_count, process_capacity;
	struct tc_intern process_numbers;

	bool has_evidence; /* folders from tc-tools 0.1 have none */
	bool has_aggregated_io;

	/* To read the traces again. All but `where` are words for the shell, each after a blank. */
	const char *options, *paths, *where;
	struct parser_run {
		const char *parser, *flags, *paths;
	} kernel_traces[2];
};

/* These report their failures. */
void load_job(struct tc_tool *t, struct job *job, const char *folder);
/* Loads the JOB_FUNCTION rows alone. */
void load_baseline(struct tc_tool *t, struct job *job, const char *folder);
void free_job(struct job *job);

/* Whether `text`, which may be NULL, is that. */
static inline bool is(const char *text, const char *that)
{
	return text && strcmp(text, that) == 0;
}

#endif
