/* The commands that show a finding's evidence. They run from where tc-diagnose does. */
#ifndef COMMANDS_H
#define COMMANDS_H

#include "diagnose/lib/job_results.h"

/*
 * The where_ functions give expressions for tc-where. Here: the field is this text, or is absent if
 * the text is NULL.
 */
const char *where_is(const char *field, const char *text);
/* The same for an id, which may be a number. */
const char *where_id(const char *field, const char *id);
/* The field is this name, in which # stands for any number, and … for any text. */
const char *where_like(const char *field, const char *name);
/* The record is from the thread in which this row's example was seen. */
const char *where_thread(const struct tc_row *row);
/* The test and the job's own --where together, as one word for the shell. */
const char *where_word(const struct tc_job *job, const char *where);

/* The path of one of a results folder's files, as a word for the shell. */
const char *result_word(const char *folder, enum tc_result result);
/*
 * Sums the job's records that pass a test; `table` has options for tc-table.
 * NULL if the folder does not say where the traces are.
 */
const char *summary_command(const struct tc_job *job, const char *where, const char *keys,
			    const char *values, const char *table);
/* The fallback for summary_command: a table of the stored rows that pass a test, by self time. */
const char *stored_command(const char *folder, enum tc_result result, const char *where,
			   const char *keys);
/* The start of a pipeline: it parses the job's traces that any of `parsers` read. */
const char *parse_command(struct tc_job *job, const char *parsers);
#define KERNEL_PARSERS "tc-ftrace-parse tc-perfetto-parse"

#endif
