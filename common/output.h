/* Buffered output to stdout, to a file that is replaced whole, or through tc-table. */
#ifndef TC_OUTPUT_H
#define TC_OUTPUT_H

#include "log.h"
#include "pipe.h"
#include "record.h"
#include "system.h"

#define TC_FLUSH_SIZE ((size_t)256 << 10)
#define TC_KEPT_IN_DOUBT                                                                           \
	"is kept, since an earlier stage gave nothing and may have failed; if nothing is right, remove it first"

struct tc_output {
	struct tc_buf buf;   /* append to it, and call tc_end or tc_flush_if_full after each line */
	size_t record_start; /* in `buf`, since tc_begin */
	bool is_ndjson;	     /* a tool with --format sets this to match */
	bool is_terminal, is_pipe, is_table;
	struct tc_relay relay;

	/* For a parser's --fields: see tools/parsers/lib/keys.h. */
	struct tc_printed keys[TC_MAX_FIELDS];	 /* ,"name": or nothing if the field is left out */
	void (*cut_down)(struct tc_output *out); /* rewrites the record just ended; or NULL */
	tc_field_set projection;		 /* the fields of `scanner` that it keeps */
	struct tc_scanner scanner;
	struct tc_buf whole_record;
	void (*censor)(struct tc_buf *records); /* rewrites all that is written; or NULL */

	/* The rest is output.c's own. */
	struct tc_log *log;
	int fd, marked_fd;
	bool broken, has_marked; /* see tc_join_pipe */
	const char *path;	 /* of `file`, while that is open */
	struct tc_replacement file;
	pipeline *table;
};

/* Starts on stdout. */
void tc_output_init(struct tc_output *out, struct tc_log *log, bool is_ndjson);
/* Once it is known where the output goes. */
void tc_output_start(struct tc_output *out);
/* Ends a failed run's records with a tc-error, and writes out what is left. */
void tc_output_close(struct tc_output *out);
/* Writes to `path` until tc_output_end_file, which puts it in place unless the run has failed. */
bool tc_output_to_file(struct tc_output *out, const char *path);
void tc_output_end_file(struct tc_output *out);
/* Sends all that follows to a tc-table that has been started, and waits for it at the end. */
void tc_output_to_table(struct tc_output *out, pipeline *table);

/* For a program that is to write the output in this one's place. */
static inline int tc_output_descriptor(const struct tc_output *out)
{
	return out->fd;
}

void tc_output_flush(struct tc_output *out);
/*
 * Holds back the last two bytes of a record on a pipe that is not shared. If this process is
 * killed, the next stage sees a cut line, and does not take part of its input for the whole.
 */
void tc_output_flush_most(struct tc_output *out);

#endif
