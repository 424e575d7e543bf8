#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

bool tc_write_all(int fd, struct tc_str bytes)
{
	struct pollfd ready = { .fd = fd, .events = POLLOUT };

	while (bytes.size) {
		const ssize_t size = write(fd, bytes.at, bytes.size);

		if (size >= 0)
			bytes = (struct tc_str){ bytes.at + size, bytes.size - (size_t)size };
		else if (errno == EINTR || errno == EAGAIN)
			poll(&ready, 1, -1);
		else
			return false;
	}
	return true;
}

/* With its slash. */
static struct tc_str folder_of(const char *path)
{
	const char *const slash = strrchr(path, '/');

	return slash ? tc_between(path, slash + 1) : TC_STR("./");
}

/* The file that `path` leads to through any links. Unlike realpath's, it need not exist. */
static char *follow_links(const char *path)
{
	struct tc_buf end = { 0 };
	char target[PATH_MAX];

	tc_put(&end, tc_str_of(path));
	for (ssize_t size; (size = readlink(tc_terminated(&end), target, sizeof(target))) > 0;) {
		end.size = target[0] != '/' && strchr(end.at, '/') ? folder_of(end.at).size : 0;
		tc_put(&end, (struct tc_str){ target, (size_t)size });
	}
	return end.at;
}

char *tc_own_path(const char *name)
{
	char *const self = follow_links("/proc/self/exe");
	const struct tc_str folder = folder_of(self);
	struct tc_buf path = { 0 };

	tc_putf(&path, "%.*s%s", (int)folder.size, folder.at, name);
	tc_terminated(&path);
	tc_free(self);
	return path.at;
}

pipecmd *tc_own_command(const char *name)
{
	char *const path = tc_own_path(name);
	pipecmd *const command = access(path, X_OK) == 0 ? pipecmd_new(path) : NULL;

	tc_free(path);
	return command;
}

void tc_ask_about_trace(struct tc_buf *answer, const char *option, const char *path, int input)
{
	pipecmd *const command = tc_own_command("tc-analyse");

	if (!command)
		return;
	pipeline *const asking = pipeline_new_commands(command, NULL);

	pipecmd_args(command, option, "--", path, NULL);
	pipecmd_discard_err(command, true);
	pipeline_want_in(asking, dup(input));
	pipeline_want_out(asking, -1);
	pipeline_start(asking);
	const char *const line = pipeline_readline(asking);

	if (line)
		tc_putf(answer, "; %.*s", (int)strcspn(line, "\n"), line);
	pipeline_free(asking);
}

void tc_add_ancestor(struct tc_lineage *lineage, const struct stat *input)
{
	const mode_t access = S_ISDIR(input->st_mode) ? input->st_mode << 2 : input->st_mode;

	/* A file without a name is the shell's here-document. */
	if (access & S_IROTH || !input->st_nlink)
		return;
	lineage->denied =
		tc_denied(lineage, input->st_gid) | S_IRWXO | (access & S_IRGRP ? 0 : S_IRWXG);
	lineage->group = input->st_gid;
}

mode_t tc_denied(const struct tc_lineage *lineage, gid_t group)
{
	return lineage->denied | (lineage->denied && group != lineage->group ? S_IRWXG : 0);
}

mode_t tc_succeed(int fd, const struct stat *old)
{
	const mode_t mode = old->st_mode & 0777;

	return fchown(fd, (uid_t)-1, old->st_gid) == 0 ? mode : mode & (0707 | mode << 3);
}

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

/* Such a path is a file that the shell has opened, perhaps to append to. */
static bool names_descriptor(struct tc_str path)
{
	return tc_starts(path, TC_STR("/dev/std")) || tc_starts(path, TC_STR("/dev/fd/")) ||
	       tc_starts(path, TC_STR("/proc/self/fd/"));
}

bool tc_replacement_open(struct tc_replacement *file, const char *path)
{
	*file = (struct tc_replacement){ .fd = -1 };
	const bool exists = stat(path, &file->old) == 0;

	if (!exists && errno != ENOENT)
		return false;
	if ((exists && !S_ISREG(file->old.st_mode)) || !*path ||
	    names_descriptor(tc_str_of(path))) {
		file->fd = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
		return file->fd >= 0;
	}
	struct tc_buf name = { 0 };
	struct timespec now;

	file->path = follow_links(path);
	tc_put(&name, folder_of(file->path));
	/* A file without a name vanishes even after SIGKILL. NFS and Lustre cannot make one. */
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
	if (file->fd < 0 || fstat(file->fd, &file->fresh) != 0)
		return tc_replacement_finish(file, false);
	fchmod(file->fd, S_IRUSR | S_IWUSR);
	if (exists)
		file->fresh.st_mode = tc_succeed(file->fd, &file->old);
	return true;
}

bool tc_replacement_finish(struct tc_replacement *file, bool keep)
{
	char link[40];

	if (keep && file->path)
		fchmod(file->fd, file->fresh.st_mode & 0777);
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
	tc_free(file->path);
	tc_free(file->temporary);
	errno = error;
	return keep;
}
