#include "stream.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

#define FIRST_READ 1024

struct file {
	int fd;
	int64_t start, limit;
};

struct tc_stream *tc_stream_new(struct tc_stream *below, void (*step)(struct tc_stream *),
				size_t state_size)
{
	struct tc_stream *const s = tc_resize(NULL, 1, sizeof(*s));

	*s = (struct tc_stream){ .below = below,
				 .step = step,
				 .state = tc_resize(NULL, 1, state_size) };
	tc_room(&s->buf, TC_BLOCK_SIZE);
	return s;
}

void tc_stream_end(struct tc_stream *s, enum tc_damage damage)
{
	s->ended = true;
	s->damage = damage;
	s->error = errno;
}

void tc_stream_close(struct tc_stream *s)
{
	if (!s)
		return;
	if (s->abandon && !s->ended)
		s->abandon(s);
	tc_stream_close(s->below);
	tc_buf_free(&s->buf);
	tc_free(s->state);
	tc_free(s);
}

static void read_file(struct tc_stream *s)
{
	const struct file *const file = s->state;
	const bool is_live = file->start < 0;
	const int64_t at = (is_live ? 0 : file->start) + s->offset + (int64_t)s->buf.size;
	/* Reads start small, since many files are opened only to see what they are. */
	const size_t so_far = (size_t)s->offset + s->buf.size;
	const size_t block = is_live ? TC_BLOCK_SIZE : TC_MIN(TC_BLOCK_SIZE, so_far + FIRST_READ);
	const size_t wanted = TC_MIN(block, (size_t)TC_MAX(file->limit - at, 0));
	char *const to = tc_room(&s->buf, wanted);
	const ssize_t size = is_live ? read(file->fd, to, wanted) : pread(file->fd, to, wanted, at);

	if (size > 0)
		s->buf.size += (size_t)size;
	else if (size < 0 && (errno == EINTR || errno == EAGAIN))
		tc_stream_wait(s, -1);
	else
		tc_stream_end(s, size ? TC_UNREADABLE : TC_INTACT);
}

struct tc_stream *tc_stream_open(int fd, int64_t start, int64_t limit)
{
	struct tc_stream *const s = tc_stream_new(NULL, read_file, sizeof(struct file));

	*(struct file *)s->state = (struct file){ fd, start, limit };
	return s;
}

void tc_stream_fill(struct tc_stream *s)
{
	if (s->ended)
		return;
	if (s->used)
		memmove(s->buf.at, s->buf.at + s->used, s->buf.size - s->used);
	s->buf.size -= s->used;
	s->offset += (int64_t)s->used;
	s->used = 0;
	s->step(s);
}

struct tc_str tc_stream_peek(struct tc_stream *s, size_t size)
{
	while (tc_stream_unread(s).size < size && !s->ended)
		tc_stream_fill(s);
	return tc_stream_unread(s);
}

bool tc_stream_wait(const struct tc_stream *s, int milliseconds)
{
	if (s->ended || s->has_more)
		return true;
	if (s->below)
		return tc_stream_unread(s->below).size || tc_stream_wait(s->below, milliseconds);
	const struct file *const file = s->state;

	return file->start >= 0 ||
	       poll(&(struct pollfd){ file->fd, POLLIN, 0 }, 1, milliseconds) > 0;
}
