#include "pipe.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <sys/socket.h>
#include <sys/vfs.h>
#include <unistd.h>

#define PIPE_SIZE (1 << 20)
#define PIECE ((size_t)32 << 10) /* the most that a socket keeps in one block of pages */

/* Marks are bits of the mode that mean nothing for a pipe. */
enum { ENDED_WELL = S_ISUID, PRIVATE = S_ISGID, DOUBTFUL = S_IXUSR, WRITERS = 01011 };
/* Three bits count the writers. They wrap at 7, since jobs often come in eights. */
static const mode_t counts[] = { 0, 01000, 00010, 01010, 00001, 01001, 00011 };
/* The bytes that are locked. Each writer also holds one of its own, at PRESENT plus its pid. */
enum { TURN, MARKING, PRESENT };

void tc_widen_pipe(int fd)
{
	fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
}

static void lock(int fd, int command, off_t byte, short type)
{
	const struct flock range = { .l_type = type, .l_start = byte, .l_len = 1 };

	while (fcntl(fd, command, &range) != 0 && errno == EINTR)
		continue;
}

/* 0 for a named pipe, which would keep its marks for the next run. */
static mode_t marks_of(int fd)
{
	struct statfs system;
	struct stat info;

	return !fstatfs(fd, &system) && system.f_type == PIPEFS_MAGIC && !fstat(fd, &info) ?
		       info.st_mode :
		       0;
}

static bool mark(int fd, size_t more_writers, mode_t news)
{
	size_t count = 0;

	lock(fd, F_SETLKW, MARKING, F_WRLCK);
	const mode_t old = marks_of(fd);

	while (count < TC_COUNT(counts) && counts[count] != (old & WRITERS))
		count++;
	news |= counts[(count + more_writers) % TC_COUNT(counts)];
	const bool is_marked = old && fchmod(fd, (old & ~(mode_t)WRITERS) | news) == 0;

	lock(fd, F_SETLK, MARKING, F_UNLCK);
	return is_marked;
}

bool tc_join_pipe(int fd)
{
	lock(fd, F_SETLK, PRESENT + getpid(), F_WRLCK);
	return mark(fd, 1, 0);
}

void tc_leave_pipe(int fd, const struct tc_lineage *lineage)
{
	mark(fd, TC_COUNT(counts) - 1,
	     (lineage->is_doubtful ? DOUBTFUL : ENDED_WELL) |
		     (lineage->denied & S_IRGRP ? PRIVATE : 0));
}

bool tc_hear_pipe(int fd, bool was_empty, struct tc_lineage *lineage)
{
	const mode_t marks = marks_of(fd);

	lineage->is_doubtful |= marks & DOUBTFUL || (was_empty && !(marks & ENDED_WELL));
	lineage->denied |= marks & PRIVATE ? S_IRWXG | S_IRWXO : 0;
	return !(marks & WRITERS);
}

void tc_set_turn(int fd, bool is_ours)
{
	lock(fd, F_SETLKW, TURN, is_ours ? F_WRLCK : F_UNLCK);
}

bool tc_pipe_is_shared(int fd)
{
	struct flock others = { .l_type = F_WRLCK, .l_start = PRESENT };

	return fcntl(fd, F_GETLK, &others) == 0 && others.l_type != F_UNLCK;
}

struct tc_str tc_relay(struct tc_relay *relay, int fd, struct tc_str bytes)
{
	size_t held = 0;

	if (bytes.size < PIECE || relay->is_off ||
	    (!*relay->ends && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, relay->ends)))
		return bytes;
	while (bytes.size && !relay->is_off) {
		ssize_t size;

		while (held < bytes.size &&
		       (size = send(relay->ends[1], bytes.at + held,
				    TC_MIN(bytes.size - held, PIECE), MSG_DONTWAIT)) > 0)
			held += (size_t)size;
		size = splice(relay->ends[0], NULL, fd, NULL, held, 0);
		relay->is_off = size <= 0;
		held -= (size_t)TC_MAX(size, 0);
		bytes = tc_between(bytes.at + TC_MAX(size, 0), bytes.at + bytes.size);
	}
	return bytes;
}
