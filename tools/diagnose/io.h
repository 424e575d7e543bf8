/* What the rules about I/O share. */
#ifndef IO_H
#define IO_H

#include "parsers/lib/calls.h"
#include "rule.h"

/* small-io and random-io need more transfers than this. */
extern int64_t min_transfers;

/* Reads and writes that moved a known number of bytes. */
tc_row_test is_transfer;
/* Whether any of the calls were given only as totals. */
bool has_aggregates(const struct diagnosis *d);
/* Whether the evidence has I/O calls. If not, leaves a note. */
bool need_io_calls(struct diagnosis *d);
struct tc_row sum_calls(const struct diagnosis *d, tc_row_test *picks);
/* Like add_finding, with the time of the calls that `picks` chooses as the cost. */
struct finding *add_io_finding(struct diagnosis *d, tc_row_test *picks);
/* The advice, with a caution if the traces are logs of strace. */
const char *io_advice(const struct diagnosis *d, const char *advice);
/* Names the costliest family of files in the field `file` and in a detail. Returns its sum. */
const struct tc_row *blame_file(const struct diagnosis *d, struct finding *finding);

/* Ends a filter for tc-where, so that it leaves out the waits that the rules leave out. */
#define OF_FILES " and not file ~ \"^(" TC_CHANNELS ")\""

#endif
