/* What a rule is given, and how it answers. metadata.c is a short example. */
#ifndef RULE_H
#define RULE_H

#include "commands.h"
#include "diagnose/lib/path.h"
#include "parsers/lib/calls.h"

/*
 * The rules, in the order in which they run. If two findings have one cause, the earlier rule's is
 * kept. Neighbours may share a name, and are then one rule to the user.
 */
#define RULES(X)                                                                                   \
	X(regression)                                                                              \
	X(launch)                                                                                  \
	X(serial)                                                                                  \
	X(rank_turns)                                                                              \
	X(straggler)                                                                               \
	X(checkpoint)                                                                              \
	X(data_loader)                                                                             \
	X(messages)                                                                                \
	X(warm_up)                                                                                 \
	X(slow_step)                                                                               \
	X(gpu_slow_step)                                                                           \
	X(gpu_idle)                                                                                \
	X(gpu_communication)                                                                       \
	X(gpu_copies)                                                                              \
	X(many_starts)                                                                             \
	X(slow_job)                                                                                \
	X(sleep)                                                                                   \
	X(timeout)                                                                                 \
	X(round_trips)                                                                             \
	X(lock)                                                                                    \
	X(range_locks)                                                                             \
	X(slow_target)                                                                             \
	X(independent_io)                                                                          \
	X(read_modify_write)                                                                       \
	X(one_stripe)                                                                              \
	X(misaligned)                                                                              \
	X(io_imbalance)                                                                            \
	X(look_ups)                                                                                \
	X(metadata)                                                                                \
	X(sync)                                                                                    \
	X(reread)                                                                                  \
	X(small_io)                                                                                \
	X(random_io)                                                                               \
	X(iowait)                                                                                  \
	X(jank)

/*
 * What a run may be bound by, for when no finding is the largest thing. NAME_bound is in
 * NAME_bound.c. It fills in the headline, advice, `explains` and any gain. The first that returns
 * true holds.
 */
#define BOUNDS(X)                                                                                  \
	X(launch)                                                                                  \
	X(frames)                                                                                  \
	X(gpu)                                                                                     \
	X(compiler)                                                                                \
	X(profile)                                                                                 \
	X(scheduler)                                                                               \
	X(locks)                                                                                   \
	X(counters) X(storage) X(program) X(ranks) X(path)

#define MOST_RULE_OPTIONS 4

struct diagnosis;

struct rule {
	const char *name;
	void (*check)(struct diagnosis *d);
	struct tc_option options[MOST_RULE_OPTIONS];
	bool does_without_evidence;
	bool comes_first; /* its findings lead the list, in the order in which it made them */
};

#define DECLARE_RULE(name) extern const struct rule name##_rule;
RULES(DECLARE_RULE)

/* The time that a cost is a share of. */
struct clock {
	double wall;
	const char *name; /* "the threads' wall time" */
	double absence;	  /* the fraction of the job for which none of those threads ran */
	double run;	  /* what gains are a share of, if that is not the whole run but a launch */
};

struct finding {
	const struct rule *rule;
	double cost, share; /* the share is the cost over the clock's wall time */
	struct clock clock;
	double gain, run; /* the wall time that the cure would save, and what that is a share of */
	double explains;  /* optional: the path's time in what it is about, if more than the gain */
	/* The headline may become the verdict, so it stands alone, in 240 characters at most. */
	const char *headline, *details; /* what was seen: a sentence, and add_detail's */
	const char *advice, *command;	/* the command may be NULL */
	const char *fields;		/* see add_text */

	/* Optional. causes.c uses these to see that two findings have one cause. */
	struct tc_rows functions; /* the cost, split by family of function */
	struct tc_rows covers;	  /* other time that it explains, named as in `functions` */
	struct tc_rows calls;	  /* the io rows that its cure would change */
	const char *because;	  /* the function to blame */

	bool takes_advice; /* from a folded finding whose cure saves half as much or more */
	bool is_folded;	   /* into another finding, by causes.c */
};

struct findings {
	struct finding **at;
	size_t count;
};

struct note {
	const char *rule, *message; /* the message is NULL if the rule was checked */
	bool applies;		    /* this kind of trace could support the rule */
};

/* What the rules about I/O look up. io.c and io_gains.c fill it in on demand. */
struct io_indexes {
	struct tc_index calls, uses, on_path, anywhere;
	struct tc_calls known_calls;
	double even_part; /* of the time of calls that the path does not have */
	bool is_local;
};

struct diagnosis {
	struct tc_job *job, *baseline; /* the baseline may be NULL */
	const char *shown_as;	       /* the job's folder, for commands */
	double min_share, longest_thread;
	int64_t min_cost; /* in nanoseconds */

	const struct rule *rule;   /* the one that is being checked */
	struct note *notes, *note; /* an array that ends with an empty note; and the latest */
	struct findings findings;
	struct finding verdict;	      /* it has no rule if it is a bound */
	const struct finding *chosen; /* the finding that it is a copy of, or NULL */
	const char *difference; /* from the baseline, in a sentence, if no regression tells it */
	struct waits *waits;	/* find_waits keeps its answer here */
	struct io_indexes io;
};

#define DECLARE_BOUND(name) bool name##_bound(struct diagnosis *d, struct finding *verdict);
BOUNDS(DECLARE_BOUND)

/* The clock of the threads behind these rows of evidence. */
struct clock clock_of(struct diagnosis *d, struct tc_rows rows);
/* What gains on that clock are a share of. */
double run_of(struct diagnosis *d, struct clock clock);
/* A finding to fill in; or NULL if it gains too little to be one. */
struct finding *add_finding(struct diagnosis *d, double cost, struct clock clock, double gain);
/* The gain of removing a cost that the clock's threads bear evenly, side by side. */
double even_gain(struct diagnosis *d, double cost, struct clock clock);
double gain_share(const struct finding *finding);
void add_detail(struct finding *finding, const char *sentence);
/* Add a field to the finding's record, unless the value is NULL. A numeric id stays a number. */
void add_text(struct finding *finding, const char *field, const char *text);
void add_id(struct finding *finding, const char *field, const char *id);

/* Says why the rule could not be checked, in a clause such as "the traces have no offsets". */
void not_checked(struct diagnosis *d, const char *why);
/* The same, for a rule that is meant for another kind of trace. Only --notes shows it. */
void does_not_apply(struct diagnosis *d, const char *why);

/* "malloc (12.5%)". */
const char *with_share(const char *name, double share);
/* "rank 3", or "process 812 on node4". */
const char *process_label(const struct tc_process *process);

/* Whether the row's name is that of a call into PyTorch's or JAX's compiler. */
bool is_compiling(const struct tc_row *row);

/* What main.c does with the rules' answers. */
void fold_findings(struct diagnosis *d);
void reach_verdict(struct diagnosis *d);
void write_records(struct tc_tool *t, const struct diagnosis *d, bool with_notes);
void write_path(struct tc_buf *out, struct tc_job *job);
void write_text(struct tc_buf *out, const struct diagnosis *d);

#endif
