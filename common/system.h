/* Descriptors, files that are replaced whole, and our own programs. Failures set errno. */
#ifndef TC_SYSTEM_H
#define TC_SYSTEM_H

#include "buf.h"

#include <pipeline.h>
#include <sys/stat.h>

bool tc_write_all(int fd, struct tc_str bytes);

/* Where another of our tools is: in the folder that this one runs from. Free it. */
char *tc_own_path(const char *name);
/* A command for that tool, or NULL if it is not there. */
pipecmd *tc_own_command(const char *name);
/* Most tools know no trace formats, but tc-analyse does. Adds "; " and its answer, if it has one.
 */
void tc_ask_about_trace(struct tc_buf *answer, const char *option, const char *path, int input);

/* What a result takes from the inputs that it is made of. Starts as { 0 }. */
struct tc_lineage {
	mode_t denied;	  /* the access that some input does not give */
	gid_t group;	  /* of the inputs that not everybody may read */
	bool is_doubtful; /* an earlier stage gave nothing, and may have failed */
};

void tc_add_ancestor(struct tc_lineage *lineage, const struct stat *input);
/* The access that a new result of that group must not give. */
mode_t tc_denied(const struct tc_lineage *lineage, gid_t group);
/* Gives a file the group of the one that it replaces, and returns the mode that it should get. */
mode_t tc_succeed(int fd, const struct stat *old);

/* A file that takes the place of another only once it is complete. */
struct tc_replacement {
	int fd;
	char *path, *temporary; /* both NULL if the file is a device or a pipe, written directly */
	bool named;		/* `temporary` exists */
	struct stat old;	/* zeros if there is no file to replace */
	struct stat fresh;	/* its mode is given to the file at the end */
};

/* After a successful open, always finish, whether or not the file is kept. */
bool tc_replacement_open(struct tc_replacement *file, const char *path);
bool tc_replacement_finish(struct tc_replacement *file, bool keep);

#endif
