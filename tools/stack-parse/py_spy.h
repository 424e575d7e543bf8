/*
 * py-spy --subprocesses starts each stack with its processes, as in: process 12:"COMMAND LINE".
 * A command line may hold newlines, semicolons and secrets.
 */
#ifndef PY_SPY_H
#define PY_SPY_H

#include "buf.h"

bool starts_with_process(struct tc_str text);
/* Whether this line of such a stack, less its count, goes on past the last command line. */
bool is_past_commands(struct tc_str stack);
/* Copies a whole line, but of each command line only the program and its script. */
void put_without_arguments(struct tc_buf *out, struct tc_str line);

#endif
