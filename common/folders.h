/* Which files are meant by the files and folders on a command line. */
#ifndef TC_FOLDERS_H
#define TC_FOLDERS_H

#include "log.h"

/* Whether to leave out a file or subfolder; `inside` is its path from the folder that was named. */
typedef bool tc_file_filter(const char *path, const char *inside, void *context);

/*
 * Adds the paths to `files`, with each folder's traces in its place, as tc(7) describes.
 * `leave_out` may be NULL.
 */
void tc_list_traces(struct tc_list *files, char *const *paths, size_t count, struct tc_log *log,
		    tc_file_filter *leave_out, void *context);
/* Appends up to `size` bytes of a regular file, unpacked. False if it is damaged before that. */
bool tc_put_file_start(struct tc_buf *buf, const char *path, size_t size);
/* The path less an ending such as .gz. */
struct tc_str tc_unpacked_name(const char *path);

#endif
