/* The tables of ftrace events. */
#ifndef FTRACE_H
#define FTRACE_H

#include "sql.h"

#define MOST_FTRACE_COLUMNS 7 /* after the id */

enum { RAW_ENTRIES, SWITCHES, BLOCKED_REASONS, SOURCES, FTRACE_TABLES };

/* Starts as { 0 }. */
struct ftrace {
	struct shell *shell;
	struct ftrace_table {
		struct batch batch;
		tc_field fields[MOST_FTRACE_COLUMNS + 1]; /* ends with 0 */
	} tables[FTRACE_TABLES];
	tc_field cat, name, source;

	int64_t id;
	size_t file; /* the last event's input, from 1 */
	struct tc_buf last_source, scratch;
	uint64_t untyped;
};

bool start_ftrace(struct ftrace *f, struct shell *shell);
/* False if the record is no ftrace event. */
bool add_ftrace_event(struct ftrace *f, const struct tc_record *record);
void finish_ftrace(struct ftrace *f);

#endif
