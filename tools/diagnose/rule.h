/* What a rule is given, and how it answers. metadata.c is a short example. */
#ifndef RULE_H
#define RULE_H

#include "tally.h"
#include "words.h"

/* The thresholds. Each is an option. */
struct limits {
	double min_share, metadata_share, random_share, straggler_ratio, step_ratio, growth;
	int64_t min_cost, min_transfers, small_size;
};

struct diagnosis;
/* Whether a rule counts the I/O calls of this row. */
typedef bool io_filter(const struct diagnosis *d, const struct row *row);

struct finding {
	const char *rule;
	double cost, share;
	bool is_of_all; /* the share is of the whole job's time, near enough */
	/* Sentences: what was seen, then any detail, and what to try. */
	const char *headline, *detail, *advice;
	const char *command;
	struct tc_buf fields; /* see add_text */

	/* By these, causes.c sees that two findings have one cause. A rule need not set them. */
	struct tally functions; /* the cost, by family of function */
	io_filter *calls;	/* the calls whose time the cost is */
	const char *because;	/* the function to blame */
};

struct note {
	const char *rule, *message;
};

struct diagnosis {
	struct job job;
	struct job baseline; /* its `folder` is NULL if there is none */
	struct limits limits;

	const char *rule; /* the one that is being checked */
	struct finding *findings;
	size_t finding_count, finding_capacity;
	struct note *notes;
	size_t note_count, note_capacity;
};

/* The rules. main.c lists them. */
void check_regression(struct diagnosis *d);
void check_straggler(struct diagnosis *d);
void check_slow_step(struct diagnosis *d);
void check_metadata(struct diagnosis *d);
void check_small_io(struct diagnosis *d);
void check_random_io(struct diagnosis *d);
void check_iowait(struct diagnosis *d);
void check_jank(struct diagnosis *d);

/* A finding to fill in before the next is added; or NULL if it costs too little to be one. */
struct finding *add_finding(struct diagnosis *d, double cost, double traced_time);
/* Whether an excess matters in a trace of a whole system, where most processes do next to nothing.
 */
bool stands_out(const struct job *job, double cost);
/* These add a field to its record. NULL adds none. An id is written as a number if it is one. */
void add_text(struct finding *finding, const char *field, const char *text);
void add_id(struct finding *finding, const char *field, const char *id);
void free_finding(struct finding *finding);

/* Says why the rule could not be checked, in a clause such as "the traces have no offsets". */
void not_checked(struct diagnosis *d, const char *why);
/* Whether the folder has evidence. If not, it says so. */
bool need_evidence(struct diagnosis *d);

/* A command that summarises the job's spans; `table` has options for tc-table. */
const char *summary_command(const struct diagnosis *d, const char *where, const char *keys,
			    const char *values, const char *table);
/* A command that writes the records of the job's kernel traces, to go before a pipe. */
const char *kernel_records_command(const struct diagnosis *d);
/* One of the folder's files, for a command. */
const char *result_path(const struct job *job, const char *name);

/* "rank 3", or "process 812 on node4". */
const char *process_label(const struct process *process);
/* Whether a function or a layer, by its name, only waits for other threads or processes. */
bool is_waiting(const char *name);

#endif
