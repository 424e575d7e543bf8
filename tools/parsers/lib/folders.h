/* Which files are meant by the files and folders on a command line. sift.h picks the traces. */
#ifndef TC_FOLDERS_H
#define TC_FOLDERS_H

#include "format.h"
#include "log.h"

#include <sys/stat.h>

struct tc_file {
	char *path;
	struct stat info;      /* all zero if there is no such file */
	bool was_named;	       /* and not found in a folder */
	bool is_among_results; /* it lies in a results folder, or below one */
	enum tc_format format; /* once the files are sifted */
};

/* Starts as { 0 }, but for the first four. Only `log` is needed. */
struct tc_files {
	struct tc_log *log;
	/* Whether to pass over a file or subfolder; `inside` is its path from the named folder. */
	bool (*skips)(const char *path, const char *inside, void *context);
	/* In place of a warning that a file is left out. */
	void (*tell)(const char *path, const char *why, void *context);
	void *context;

	struct tc_file *all;
	size_t count, capacity;
	bool may_have_copies; /* by how they start, once they are sifted */
};

/* Lists each file once, with a folder's in its place, as tc(7) describes. */
void tc_find_files(struct tc_files *files, char *const *paths, size_t count);
TC_PRINTF(3) void tc_leave_out(struct tc_files *files, const char *path, const char *format, ...);
void tc_files_free(struct tc_files *files);

#endif
