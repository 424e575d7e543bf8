/*
 * A program's command: its name, and the first of its arguments that names a file which it opens.
 * The other arguments may be secrets, and are never written.
 */
#ifndef COMMAND_H
#define COMMAND_H

#include "line.h"

/* Starts as { 0 }. */
struct command {
	/* Those before the best so far, each with a 0 after it. One that strace cut short has CUT.
	 */
	struct tc_buf arguments;
};

/* Takes the arguments from those of an execve. */
void start_command(struct command *command, struct tc_str args, struct tc_buf *scratch);
/* The argument that names this opened file, if none before it has; or else nothing. */
struct tc_str argument_naming(struct command *command, struct tc_str file);

#endif
