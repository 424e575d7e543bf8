/* Descriptors, files that are replaced whole, and our own programs. Failures set errno. */
#ifndef TC_SYSTEM_H
#define TC_SYSTEM_H

#include "buf.h"

#include <pipeline.h>

bool tc_write_all(int fd, struct tc_str bytes);
/* Stages then switch less often. A refusal only costs speed. */
void tc_widen_pipe(int fd);

/*
 * A writer marks its pipe until it ends well, so that the reader can tell a killed one from one
 * that finished. The first is false if the pipe cannot be marked, or another writer has marked it.
 */
bool tc_mark_pipe(int fd);
void tc_unmark_pipe(int fd);
bool tc_pipe_is_marked(int fd);

/* Where another of our tools is: in the folder that this one runs from. Free it. */
char *tc_own_path(const char *name);
/* A command for that tool, or NULL if it is not there. */
pipecmd *tc_own_command(const char *name);

/* A file that takes the place of another only once it is complete. */
struct tc_replacement {
	int fd;
	char *path, *temporary; /* both NULL if the file is a device or a pipe, written directly */
	bool named;		/* `temporary` exists */
};

/* After a successful open, always finish, whether or not the file is kept. */
bool tc_replacement_open(struct tc_replacement *file, const char *path);
bool tc_replacement_finish(struct tc_replacement *file, bool keep);

#endif
