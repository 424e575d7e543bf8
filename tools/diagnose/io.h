/* What the rules about I/O share. Their rows are the evidence of kind io. */
#ifndef IO_H
#define IO_H

#include "rule.h"

/* The value of a threshold's option while the user has not given it. */
#define NOT_SET (-1)
/* small-io and random-io need more transfers than this. */
extern int64_t min_transfers;
#define USUAL_MIN_TRANSFERS 1000

/* Reads and writes that moved a known number of bytes. */
tc_row_test is_transfer;
tc_row_test is_metadata;
/* Whether the file is a pipe, a socket or a terminal. */
tc_row_test is_on_channel;
/* Whether the file is a shared library, or the dynamic loader's list of them. */
tc_row_test is_library;
bool has_op(const struct tc_row *row, const char *op);
/* The row's call, or NULL if it is unknown; and what it does to the position in its file. */
const struct tc_call *call_of(struct diagnosis *d, const struct tc_row *row);
enum tc_position effect_of(struct diagnosis *d, const struct tc_row *row);
/* A list of one row. */
struct tc_rows only(const struct tc_row *row);
double bytes_of(struct tc_rows rows);

/* Whether the calls are the system calls of programs on one machine, and not a parallel job's. */
bool is_local(const struct diagnosis *d);
/* Whether any of the calls were given only as totals. */
bool has_aggregates(const struct diagnosis *d);
/* Whether the evidence has I/O calls. If not, leaves a note. */
bool need_io_calls(struct diagnosis *d);
/* Whether the run is known by counters, such as Darshan's. If not, leaves a note. */
bool need_counters(struct diagnosis *d);
struct tc_row sum_calls(const struct diagnosis *d, tc_row_test *picks);
/* The calls on a family of files with that op, or with any if it is NULL. */
struct tc_row calls_on(struct diagnosis *d, const char *family, const char *op);
/* The rows of kind file-use for a family. The use is open, read or write. */
struct tc_row uses_of(struct diagnosis *d, const char *family, const char *use);

/* io_gains.c */

/* For how long the end of the run waited for these calls. */
double time_on_path(struct diagnosis *d, struct tc_rows calls);
/* The part of some transfers' time that goes to making the calls, and not to their bytes. */
double overhead_of(struct diagnosis *d, const struct tc_row *transfers);

/* Calls that a cure would change, and what that would save. Starts as { 0 }. */
struct cure {
	struct tc_rows calls; /* those that it is about */
	struct tc_rows all;   /* with those that it changes along with them */
	struct tc_rows saved; /* the parts of the path that would go */
};

/* The cure saves this part of the calls' time. */
void cure_calls(struct diagnosis *d, struct cure *cure, struct tc_rows calls, double part);
/* The same, for calls that only come with those that it is about. */
void cure_also(struct diagnosis *d, struct cure *cure, struct tc_rows calls, double part);
/* Whether the cure saves so much of the run that no usual threshold should hide it. */
bool saves_much(struct diagnosis *d, const struct cure *cure);
/* Whether its calls are more than an option's value; or, if that is NOT_SET, than usual or dear. */
bool are_many(struct diagnosis *d, const struct cure *cure, int64_t option, int64_t usual);
/* Like add_finding. `kind` picks the calls' threads from the evidence of kind process-io. */
struct finding *add_io_finding(struct diagnosis *d, const struct cure *cure, tc_row_test *kind);

/* io_phrases.c */

/* The family of files that has the most of the calls' time; or an empty row. */
const struct tc_row *costliest_file(struct diagnosis *d, struct tc_rows calls);
/* What to call a sum by family: its one file, or the name with # for the numbers that differ. */
const char *file_name(struct diagnosis *d, const struct tc_row *family);
/* A path for a headline, without its first folders if it is long. */
const char *short_path(const char *path);
/* The calls' file, or "files under" their folder if no family has half of the time; or NULL. */
const char *place_of(struct diagnosis *d, struct tc_rows calls);
/* "2,000 calls of write on log.txt", with "such as" if the costliest call is not most of them. */
const char *calls_phrase(struct diagnosis *d, struct tc_rows calls);
/* "1.2 s, 40% of the run", for a time on the path. */
const char *part_of_run(struct diagnosis *d, double time);
/* Sets the field `file`, and a command that sums the calls that pass `where` by file and `keys`. */
void blame_file(struct diagnosis *d, struct finding *finding, struct tc_rows calls,
		const char *where, const char *keys, const char *values);

/* Ends a filter for tc-where, so that it leaves out the waits that the rules leave out. */
#define OF_FILES " and not file ~ \"^(" TC_CHANNELS ")\""

#endif
