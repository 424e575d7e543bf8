/* What the rules about I/O share. */
#ifndef IO_H
#define IO_H

#include "rule.h"

/* A pattern of transfers needs more than this many to be one. */
extern int64_t min_transfers;

/* Reads and writes that moved a known number of bytes. */
tc_row_test is_transfer;
/* Whether the traces have I/O calls, one by one. If not, it says so. */
bool need_io_calls(struct diagnosis *d);
struct tc_row sum_calls(const struct diagnosis *d, tc_row_test *picks);
/* As add_finding, for the time of those calls. */
struct finding *add_io_finding(struct diagnosis *d, tc_row_test *picks);
/* The advice, with a caution if the traces are logs of strace. */
const char *io_advice(const struct diagnosis *d, const char *advice);
/* Sets `file` to the costliest family, adds a detail about it, and gives its sum. */
const struct tc_row *blame_file(const struct diagnosis *d, struct finding *finding);

#endif
