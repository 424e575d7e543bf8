/* Replaces a file atomically, and leaves nothing behind if the run fails or is killed. */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static const char *volatile doomed; /* the temporary name, for the signal handler */

static void remove_and_die(int signal_number)
{
	if (doomed)
		unlink(doomed);
	signal(signal_number, SIG_DFL);
	raise(signal_number);
}

static void remove_on_signals(const char *path)
{
	static const int fatal[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM, SIGXCPU };

	doomed = path;
	for (size_t i = 0; i < TC_COUNT(fatal); i++)
		if (signal(fatal[i], remove_and_die) == SIG_IGN)
			signal(fatal[i], SIG_IGN);
}

/* The shell has opened what is behind these, perhaps to append to. */
static bool names_descriptor(struct tc_str path)
{
	return tc_starts(path, TC_STR("/dev/std")) || tc_starts(path, TC_STR("/dev/fd/")) ||
	       tc_starts(path, TC_STR("/proc/self/fd/"));
}

bool tc_replacement_open(struct tc_replacement *file, const char *path)
{
	struct stat old;
	const bool exists = stat(path, &old) == 0;

	*file = (struct tc_replacement){ .fd = -1 };
	if ((exists && !S_ISREG(old.st_mode)) || !*path || names_descriptor(tc_str_of(path))) {
		file->fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
		return file->fd >= 0;
	}
	if (!exists || !(file->path = realpath(path, NULL)))
		file->path = tc_strdup(tc_str_of(path));
	const char *const slash = strrchr(file->path, '/');
	struct tc_buf name = { 0 };
	struct timespec now;

	tc_put(&name, slash ? tc_between(file->path, slash + 1) : TC_STR("./"));
	/* A file without a name vanishes even after SIGKILL; NFS and Lustre have no such. */
	if (access("/proc/self/fd", X_OK) == 0)
		file->fd = open(tc_terminated(&name), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
	/* Hosts that share a file system can share a pid, but hardly the nanosecond too. */
	clock_gettime(CLOCK_REALTIME, &now);
	tc_putf(&name, ".tc-%ld-%ld.tmp", (long)getpid(), now.tv_nsec);
	tc_terminated(&name);
	file->temporary = name.at;
	remove_on_signals(file->temporary);
	if (file->fd < 0) {
		file->fd = open(file->temporary, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
		file->named = file->fd >= 0;
	}
	if (file->fd < 0)
		return tc_replacement_finish(file, false);
	if (exists)
		fchmod(file->fd, old.st_mode & 0777);
	return true;
}

bool tc_replacement_finish(struct tc_replacement *file, bool keep)
{
	char link[40];

	if (keep && file->path && !file->named) {
		snprintf(link, sizeof(link), "/proc/self/fd/%d", file->fd);
		keep = linkat(AT_FDCWD, link, AT_FDCWD, file->temporary, AT_SYMLINK_FOLLOW) == 0;
		file->named = keep;
	}
	if (file->fd >= 0)
		keep = close(file->fd) == 0 && keep;
	keep = keep && (!file->path || rename(file->temporary, file->path) == 0);
	const int error = errno;

	if (!keep && file->named)
		unlink(file->temporary);
	doomed = NULL;
	free(file->path);
	free(file->temporary);
	errno = error;
	return keep;
}
