/* What a call does to the descriptors, their positions and the working folder. */
#ifndef EFFECTS_H
#define EFFECTS_H

#include "files.h"

/* Follows a call's return, after begin_access. `line` has all of its arguments. */
void end_access(struct files *files, struct descriptors *table, const struct signature *signature,
		const struct line *line, struct access *access);
/* The command of an fcntl or a flock as a number, if it may ask for a lock; else UNKNOWN. */
int64_t lock_command(struct tc_str args);

#endif
