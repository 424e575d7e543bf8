/* One file's lines, whole and on one clock, without all else that lands among them. */
#ifndef READER_H
#define READER_H

#include "input.h"
#include "prefix.h"

struct reader {
	struct tc_input *in;
	struct tc_log *log;
	struct signatures *signatures;
	bool is_of_set; /* -r then counts from a line in some other file */

	struct prefixes *prefixes; /* NULL unless the latest line had a prefix or colours */
	struct tc_buf label;	   /* the name in the prefixes of its lines */
	struct tc_buf uncoloured;  /* the latest line, if it had colours */
	bool lacks_names;	   /* a call has shown that the log was made without -N */
	struct tc_buf nameless;	   /* the latest line's arguments, otherwise */

	/* The clones among the lines ahead, as far as those have been searched. */
	TC_MAP(int64_t) births; /* by child: the line's offset in the file */
	int64_t searched;
	struct tc_buf later_line; /* without its colours */

	struct head heads[1 << HEAD_BITS];

	/* The form of the first line, which all of strace's own lines share. */
	bool has_form, is_bare, is_relative, has_durations;
	enum clock clock;
	size_t decimals;

	int64_t now; /* when the latest line ended; at first UNKNOWN, or a time on the right day */

	struct tc_buf fragment; /* the start of a line that other text interrupted */
	uint64_t fragment_line;
	bool has_fragment, fragment_is_mixed, fragment_may_print;
	uint64_t suspended_line; /* the latest that was left unfinished, and its thread */
	int64_t suspended_tid;
	bool in_summary, saw_summary, saw_output;

	/* The threads that "strace: Process N attached" names, while the first one is nameless. */
	bool lists_attached;
	struct tc_intern attached;
	int64_t attached_first; /* before any line, as with -p; or 0 */
};

static inline struct reader new_reader(struct tc_input *in, struct tc_log *log,
				       struct signatures *signatures)
{
	return (struct reader){ .in = in, .log = log, .signatures = signatures, .now = UNKNOWN };
}

/* Gives it the input's latest line, less any prefix. True if that completes `line`. */
bool take_line(struct reader *reader, struct tc_str text, struct line *line);
/* False at the file's end or after a failure. The line is valid until the next read. */
bool read_line(struct reader *reader, struct line *line);
/* Cuts "strace: Process N attached" or the like off the end of a text, and takes note of it. */
bool cut_notice(struct reader *reader, struct tc_str *text);
/* Reports what is amiss at the file's end. */
void end_reader(struct reader *reader);
void free_reader(struct reader *reader);

#endif
