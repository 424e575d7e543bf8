/* Reads and writes small files whole. Functions that take the tool fail the run when they return
 * false. */
#ifndef DISK_H
#define DISK_H

#include "tc.h"

/* "folder/name", built in `buf`. */
const char *path_in(struct tc_buf *buf, const char *folder, const char *name);
/* False, with errno set, if it cannot be read. */
bool load_path(struct tc_buf *content, const char *path);
bool load_file(struct tc_buf *content, const char *folder, const char *name);
bool read_file(struct tc_tool *t, struct tc_buf *content, const char *folder, const char *name);
bool write_file(struct tc_tool *t, const char *folder, const char *name, struct tc_str content);
bool write_path(struct tc_tool *t, const char *path, struct tc_str content);
/* Adds the content of the file `from` to the end of `to`, which need not exist. */
bool append_file(struct tc_tool *t, const char *from, const char *to);
uint64_t checksum(uint64_t so_far, struct tc_str bytes);
/* Adds a file's name and content to a checksum. A missing file differs from an empty one. */
uint64_t add_checksum(uint64_t so_far, const char *folder, const char *name);
bool move_into(struct tc_tool *t, const char *path, const char *folder, const char *name);
/* Makes the folders above it too. */
bool make_folder(struct tc_tool *t, const char *path);
/* A new, empty folder within `parent`, whose path the caller frees; or NULL. */
char *make_scratch(struct tc_tool *t, const char *parent, const char *prefix);
/* The names in a folder, sorted, less those that start with a dot. */
void list_folder(struct tc_list *names, const char *folder);
void remove_tree(const char *path);

#endif
