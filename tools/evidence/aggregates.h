/* I/O calls that a trace gives only as totals. They wait until their process's layers are known. */
#ifndef AGGREGATES_H
#define AGGREGATES_H

#include "io.h"

/* Aggregates do not nest, so their layers must tell which calls hand their work to which. */
enum layer { KERNEL, C_LIBRARY, MPI_IO, HDF5 };

/* The aggregates that share a row, on one file. */
struct total {
	struct total_key {
		word process, tid, op, size, name, file;
		uint32_t layer;
	} key;
	struct entry sum;
	struct tc_interval starts; /* the first and the last, if the sum has a start */
};

/* The lowest layer in which a process has calls of one class. */
struct lowest {
	enum layer layer;
	tc_wide time; /* of its aggregates, less what the spans of higher layers have taken as
			 theirs */
};

struct aggregates {
	const struct io_words *words;
	TC_MAP(struct total) totals;
	TC_MAP(struct lowest) lowest; /* by process and class */
};

/* An aggregate counts as so many calls of its mean size, in no known order. */
void add_aggregate(struct pass *p, struct aggregates *s, const struct item *record);
/* How much of a span's time is taken to be that of aggregated calls within it. */
tc_wide aggregated_within(struct pass *p, struct aggregates *s, const struct item *span, word op,
			  tc_wide time);
/* Counts the aggregates of each process's lowest layers, and notes when its threads had any. */
void count_aggregates(struct pass *p, struct aggregates *s);
void free_aggregates(struct aggregates *s);

#endif
