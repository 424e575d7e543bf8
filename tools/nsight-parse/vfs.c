#include "vfs.h"

#include "buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct file {
	sqlite3_file base;
	int fd;
};

static int close_file(sqlite3_file *file)
{
	(void)file;
	return SQLITE_OK;
}

static int read_file(sqlite3_file *file, void *to, int size, sqlite3_int64 offset)
{
	const ssize_t got = pread(((struct file *)file)->fd, to, (size_t)size, offset);

	if (got < 0)
		return SQLITE_IOERR_READ;
	memset((char *)to + got, 0, (size_t)(size - got));
	return got < size ? SQLITE_IOERR_SHORT_READ : SQLITE_OK;
}

static int measure_file(sqlite3_file *file, sqlite3_int64 *size)
{
	struct stat info;

	if (fstat(((struct file *)file)->fd, &info) != 0)
		return SQLITE_IOERR_FSTAT;
	*size = info.st_size;
	return SQLITE_OK;
}

static int ignore_lock(sqlite3_file *file, int level)
{
	(void)file, (void)level;
	return SQLITE_OK;
}

static int ignore_control(sqlite3_file *file, int operation, void *argument)
{
	(void)file, (void)operation, (void)argument;
	return SQLITE_NOTFOUND;
}

/* For such a file SQLite takes no locks, and looks for no journal. */
static int say_immutable(sqlite3_file *file)
{
	(void)file;
	return SQLITE_IOCAP_IMMUTABLE;
}

/* A file's name is the number of its descriptor. */
static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *given)
{
	static const sqlite3_io_methods methods = {
		.iVersion = 1,
		.xClose = close_file,
		.xRead = read_file,
		.xFileSize = measure_file,
		.xLock = ignore_lock,
		.xUnlock = ignore_lock,
		.xFileControl = ignore_control,
		.xDeviceCharacteristics = say_immutable,
	};

	(void)vfs;
	file->pMethods = NULL;
	if (!(flags & SQLITE_OPEN_MAIN_DB))
		return SQLITE_CANTOPEN;
	*(struct file *)file = (struct file){ { &methods }, (int)strtol(name, NULL, 10) };
	if (given)
		*given = flags;
	return SQLITE_OK;
}

static int keep_name(sqlite3_vfs *vfs, const char *name, int size, char *full)
{
	(void)vfs;
	snprintf(full, (size_t)size, "%s", name);
	return SQLITE_OK;
}

int open_descriptor(int fd, sqlite3 **db)
{
	static sqlite3_vfs vfs;
	char name[16];

	if (!vfs.zName) {
		vfs = *sqlite3_vfs_find(NULL);
		vfs.zName = "descriptor";
		vfs.szOsFile = sizeof(struct file);
		vfs.xOpen = open_file;
		vfs.xFullPathname = keep_name;
		sqlite3_vfs_register(&vfs, false);
	}
	snprintf(name, sizeof(name), "%d", fd);
	return sqlite3_open_v2(name, db, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, vfs.zName);
}
