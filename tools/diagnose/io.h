/* What the rules about I/O share. */
#ifndef IO_H
#define IO_H

#include "rule.h"

/* The calls that a filter picks. */
struct calls {
	double count, time;
	struct total file; /* the costliest family; all zero if no call names a file */
	struct total name; /* the costliest call */
};

/* Reads and writes that moved a known number of bytes. */
io_filter is_transfer;
struct calls sum_calls(const struct diagnosis *d, io_filter *picks);
/* Whether the traces have I/O calls, one by one. If not, it says so. */
bool need_io_calls(struct diagnosis *d);
/* As add_finding, for the time of those calls. It sets `file`, and a `detail` about it. */
struct finding *add_io_finding(struct diagnosis *d, io_filter *picks, struct calls calls);

#endif
