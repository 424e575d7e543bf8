/* One thread's I/O calls. A call that hands its work to an inner one counts once. */
#ifndef IO_H
#define IO_H

#include "cursor.h"
#include "table.h"

/* What io.c needs to know of a span. */
struct span {
	const struct tc_record *record;
	int64_t start, dur;
	uint32_t depth;
	word process, thread;
};

#define SIZE_BINS 63

/* Starts as { 0 }. */
struct io {
	/* The I/O inside spans that are still to come, outermost first. */
	struct inner_io *inner;
	size_t inner_count, inner_capacity;

	struct tc_intern file_numbers; /* by layer and name */
	struct open_file *files;
	size_t files_capacity;
	struct tc_intern families; /* of the files so far */
	struct tc_buf key;
	word sizes[SIZE_BINS], orders[ORDERS];
};

/* Takes every span, whether it is I/O or not, in the order of tc-selftime. */
void add_io(struct io *io, struct table *table, const struct span *span);
/* Leaves it empty and usable. */
void io_free(struct io *io);

#endif
