/* --input-dir and --output-dir: which logs are read, and a file for each. */
#ifndef FILES_H
#define FILES_H

#include "parsers/lib/parser.h"

/* Starts as { 0 }. */
struct outputs {
	struct tc_intern paths; /* in the order of the inputs, each with its terminator */
};

/* Reads the files of the command line, and then DIRECTORY's *.log. False if there are none. */
bool read_logs_in(struct tc_tool *t, const char *directory);
/* Names every output and makes the directory, unless some file would be lost. */
bool plan_outputs(struct outputs *outputs, struct tc_tool *t, const char *directory);
/* Sends the output to the current input's own file, until finish_output. */
bool start_output(const struct outputs *outputs, struct tc_tool *t);
void finish_output(struct tc_tool *t);

#endif
