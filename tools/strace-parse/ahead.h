/*
 * What later lines say about a thread. A child's lines can come before its parent's clone returns,
 * and on stderr the first thread has no id until there is a second.
 */
#ifndef AHEAD_H
#define AHEAD_H

#include "reader.h"

/* These read on, which ends the life of the current line's texts. */

/* Finds the line on which a clone returns `tid`. A live input is waited for only if `is_due`. */
bool find_birth(struct reader *reader, int64_t tid, bool is_due, struct line *birth);
/* Whether strace has said that it attached to this thread, or a later clone returns it. */
bool is_child(struct reader *reader, int64_t tid);
/* The id of the thread that `line` is from, which does not name it; or UNKNOWN. */
int64_t find_first_tid(struct reader *reader, const struct line *line);

/* Whether the thread's next calls show that the descriptor which `open` returns is a FIFO's. */
bool opens_fifo(struct reader *reader, const struct line *open);

/* Whether --decode-pids=pidns has translated the line's result. */
static inline bool is_translated(const struct line *line)
{
	return tc_ends(line->remark, TC_STR(" in strace's PID NS */"));
}

/* The thread that a successful clone made, as strace numbers it; or UNKNOWN. */
int64_t child_of(const struct line *line);

#endif
