/* What the stages of a pipeline tell each other beside their records. README.md explains it. */
#ifndef TC_PIPE_H
#define TC_PIPE_H

#include "system.h"

/* Stages then switch less often. A refusal only costs speed. */
void tc_widen_pipe(int fd);

/* A writer joins its pipe, and leaves it if it ends well. False if the pipe cannot be marked. */
bool tc_join_pipe(int fd);
void tc_leave_pipe(int fd, const struct tc_lineage *lineage);
/* At a pipe's end, adds what its writers said. False if one of them never left. */
bool tc_hear_pipe(int fd, bool was_empty, struct tc_lineage *lineage);

/* Writers that share a pipe take turns, so that none writes within another's record. */
void tc_set_turn(int fd, bool is_ours);
bool tc_pipe_is_shared(int fd);

/*
 * The kernel allocates and accounts for what is written to a pipe page by page. Through a pair of
 * sockets it takes eight pages at a time, which splice moves on; so the pipe holds up to 8 MiB.
 */
struct tc_relay {
	int ends[2]; /* 0 until they are needed, and then open until the process ends */
	bool is_off;
};

/* Writes many bytes to a pipe. Gives those that are left for a plain write, and its errors. */
struct tc_str tc_relay(struct tc_relay *relay, int fd, struct tc_str bytes);

#endif
