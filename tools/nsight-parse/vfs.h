/* Lets SQLite read a descriptor, whose file may have no name, and touch nothing beside it. */
#ifndef VFS_H
#define VFS_H

#include <sqlite3.h>

/* Gives SQLite's status. Close `db` whatever that is, and before `fd`. */
int open_descriptor(int fd, sqlite3 **db);

#endif
