/* What the rules share that read tc-critical-path's account of a program under strace. */
#ifndef PROGRAMS_H
#define PROGRAMS_H

#include "rule.h"

/* Whether there is such an account. If not, leaves a note. */
bool need_programs(struct diagnosis *d);
/* The leads of one kind that tc-critical-path(1) describes, each with its time on the path. */
struct tc_rows leads_of(struct diagnosis *d, const char *lead);
double gain_of(const struct tc_row *lead);
double fact(const struct tc_row *lead, const char *name);
/* A fact that is a name, fit to be shown. */
const char *named_fact(const struct tc_row *lead, const char *name);
bool has_fact(const struct tc_row *lead, const char *name);
/* The command of a row of the path, fit to start a sentence. */
const char *command_of(const struct tc_row *row);
/* Whether the command is a run of that program, in any version: "python3 a.py" is one of "python".
 */
bool is_run_of(const char *command, const char *program);

/* Like add_finding, for a time on the path. Its command sums the pieces that pass `where` by
 * `keys`. */
struct finding *add_path_finding(struct diagnosis *d, double time, double gain, const char *where,
				 const char *keys);
const char *path_command(struct diagnosis *d, const char *where, const char *keys);
/* "1.20 s, 85% of the run". */
const char *time_and_share(struct diagnosis *d, double time);
/* Whether threads or processes spend that much time on the path while others wait for their lock.
 */
bool is_under_lock(struct diagnosis *d, double time);
/* For a lead of kind command: a clause that says in which call, or after which file, it computes;
 * or "". */
const char *after_reading(struct diagnosis *d, const struct tc_row *lead);
/* How to see into a program that computes. */
const char *profiling_advice(const char *command);

#endif
