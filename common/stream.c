#include "stream.h"

#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define BLOCK_SIZE ((size_t)128 << 10)
#define MAX_ENCODINGS 4
#define LONGEST_MAGIC 6
#define GZIP_MAGIC "\x1f\x8b"
#define COULD_NOT_RUN 255 /* libpipeline's status for a failed exec */

/* Each kind of stream uses one group of these. */
struct tc_decoder {
	int fd;
	int64_t start, limit;

	struct inflate_state *inflater;
	struct isal_gzip_header header;
	bool in_header, has_more_output;

	pipeline *child;
	int to_child[2];

	tc_mender *mend;
};

static struct tc_stream *new_stream(struct tc_stream *below, void (*step)(struct tc_stream *),
				    struct tc_decoder decoder)
{
	struct tc_stream *const s = tc_zeroed(1, sizeof(*s));

	*s = (struct tc_stream){ .below = below,
				 .step = step,
				 .decoder = tc_zeroed(1, sizeof(decoder)) };
	*s->decoder = decoder;
	tc_room(&s->buf, BLOCK_SIZE);
	return s;
}

static void end_stream(struct tc_stream *s, enum tc_damage damage)
{
	s->ended = true;
	s->damage = damage;
	s->error = errno;
}

static void read_file(struct tc_stream *s)
{
	const struct tc_decoder *const d = s->decoder;
	const int64_t at = d->start + s->offset + (int64_t)s->buf.size;
	const size_t wanted =
		(size_t)TC_MIN((int64_t)BLOCK_SIZE, TC_MAX(d->limit, at) - TC_MAX(at, 0));
	char *const to = tc_room(&s->buf, wanted);
	const ssize_t size = d->start < 0 ? read(d->fd, to, wanted) : pread(d->fd, to, wanted, at);

	if (size > 0)
		s->buf.size += (size_t)size;
	else if (size < 0 && (errno == EINTR || errno == EAGAIN))
		tc_stream_wait(s, -1);
	else
		end_stream(s, size ? TC_UNREADABLE : TC_INTACT);
}

struct tc_stream *tc_stream_open(int fd, int64_t start, int64_t limit)
{
	return new_stream(NULL, read_file,
			  (struct tc_decoder){ .fd = fd, .start = start, .limit = limit });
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
	const struct tc_decoder *const d = s->decoder;

	if (s->ended || d->has_more_output)
		return true;
	if (s->below)
		return tc_stream_unread(s->below).size || tc_stream_wait(s->below, milliseconds);
	return d->start >= 0 || poll(&(struct pollfd){ d->fd, POLLIN, 0 }, 1, milliseconds) != 0;
}

/* A gzip file is any number of members, one after another. */
static void start_member(struct tc_stream *s)
{
	const struct tc_str next = tc_stream_peek(s->below, strlen(GZIP_MAGIC));
	struct tc_decoder *const d = s->decoder;

	if (!tc_starts(next, TC_STR(GZIP_MAGIC)) && !TC_IS(next, "\x1f")) {
		end_stream(s, next.size ? TC_TRAILING_BYTES : TC_INTACT);
		return;
	}
	isal_inflate_init(d->inflater);
	isal_gzip_header_init(&d->header);
	d->inflater->crc_flag = ISAL_GZIP_NO_HDR_VER;
	d->in_header = true;
}

static void inflate_some(struct tc_stream *s)
{
	struct tc_decoder *const d = s->decoder;
	struct inflate_state *const z = d->inflater;

	if (z->block_state == ISAL_BLOCK_FINISH) {
		start_member(s);
		return;
	}
	if (!d->has_more_output && !tc_stream_unread(s->below).size)
		tc_stream_fill(s->below);
	const struct tc_str packed = tc_stream_unread(s->below);

	z->next_in = (uint8_t *)packed.at;
	z->avail_in = (uint32_t)packed.size;
	z->next_out = (uint8_t *)tc_room(&s->buf, BLOCK_SIZE);
	z->avail_out = BLOCK_SIZE;
	const int result = d->in_header ? isal_read_gzip_header(z, &d->header) : isal_inflate(z);
	const bool is_whole = z->block_state == ISAL_BLOCK_FINISH;

	s->below->used += packed.size - z->avail_in;
	tc_commit(&s->buf, (const char *)z->next_out);
	d->in_header &= result == ISAL_END_INPUT;
	d->has_more_output = !z->avail_out && !is_whole;
	if (result < 0 || result == ISAL_NEED_DICT ||
	    (!is_whole && !packed.size && s->below->ended && z->avail_out == BLOCK_SIZE))
		end_stream(s, TC_CORRUPT);
	else if (is_whole && z->crc_flag == ISAL_ZLIB)
		end_stream(s, TC_INTACT);
}

static struct tc_stream *new_inflater(struct tc_stream *below, const char *encoding)
{
	struct inflate_state *const z = tc_resize(NULL, 1, sizeof(*z));
	struct tc_stream *const s =
		new_stream(below, inflate_some, (struct tc_decoder){ .inflater = z });

	isal_inflate_init(z);
	s->encoding = encoding;
	return s;
}

struct tc_stream *tc_stream_inflate_zlib(struct tc_stream *below)
{
	struct tc_stream *const s = new_inflater(below, "zlib");

	s->decoder->inflater->crc_flag = ISAL_ZLIB;
	return s;
}

static void mend_some(struct tc_stream *s)
{
	tc_stream_fill(s->below);
	s->below->used += s->decoder->mend(tc_stream_unread(s->below), s->below->ended, &s->buf);
	s->ended = s->below->ended;
}

struct tc_stream *tc_stream_mend(struct tc_stream *below, tc_mender *mend)
{
	return new_stream(below, mend_some, (struct tc_decoder){ .mend = mend });
}

static enum tc_damage wait_for_child(struct tc_decoder *d)
{
	int *statuses, count;

	close(d->to_child[0]);
	if (d->to_child[1] >= 0)
		close(d->to_child[1]);
	pipeline_wait_all(d->child, &statuses, &count);
	const int status = WIFEXITED(statuses[0]) ? WEXITSTATUS(statuses[0]) : COULD_NOT_RUN;

	free(statuses);
	pipeline_free(d->child);
	d->child = NULL;
	return status == COULD_NOT_RUN ? TC_NO_DECODER : status ? TC_CORRUPT : TC_INTACT;
}

/* Reads what the child has written, or else gives it more to decode. */
static void pump_child(struct tc_stream *s)
{
	struct tc_decoder *const d = s->decoder;
	struct pollfd ends[] = { { d->fd, POLLIN, 0 }, { d->to_child[1], POLLOUT, 0 } };

	if (poll(ends, TC_COUNT(ends), -1) < 0)
		return;
	if (ends[0].revents) {
		const ssize_t size = read(d->fd, tc_room(&s->buf, BLOCK_SIZE), BLOCK_SIZE);

		s->buf.size += (size_t)TC_MAX(size, 0);
		if (size == 0)
			end_stream(s, wait_for_child(d));
		return;
	}
	const struct tc_str packed = tc_stream_peek(s->below, 1);
	const ssize_t size = write(d->to_child[1], packed.at, packed.size);

	s->below->used += (size_t)TC_MAX(size, 0);
	if (!packed.size) {
		close(d->to_child[1]);
		d->to_child[1] = -1;
	}
}

static const struct encoding {
	const char *name, *magic; /* '?' is any printable byte, '_' a zero */
	const char *program, *arguments[2];
} encodings[] = {
	{ "gzip", GZIP_MAGIC, NULL, { NULL } },
	{ "zstd", "\x28\xb5\x2f\xfd", "zstd", { "-dcq", "--long=31" } },
	{ "zstd", "\x50\x2a\x4d\x18", "zstd", { "-dcq", "--long=31" } },
	{ "xz", "\xfd\x37zXZ_", "xz", { "-dc" } },
	{ "bzip2", "BZh?1A", "bzip2", { "-dc" } },
	{ "UTF-16", "\xff\xfe", "iconv", { "-fUTF-16LE", "-tUTF-8" } },
	{ "UTF-16", "\xfe\xff", "iconv", { "-fUTF-16BE", "-tUTF-8" } },
	{ "UTF-16", "?_?_", "iconv", { "-fUTF-16LE", "-tUTF-8" } },
	{ "UTF-16", "_?_?", "iconv", { "-fUTF-16BE", "-tUTF-8" } },
};

static struct tc_stream *start_child(struct tc_stream *below, const struct encoding *e)
{
	struct tc_stream *const s = new_stream(below, pump_child, (struct tc_decoder){ 0 });
	struct tc_decoder *const d = s->decoder;

	s->encoding = e->name;
	s->program = e->program;
	/* The reading end stays open here too, so a child that dies cannot cause a SIGPIPE. */
	if (pipe2(d->to_child, O_CLOEXEC) != 0) {
		end_stream(s, TC_UNREADABLE);
		return s;
	}
	fcntl(d->to_child[1], F_SETFL, O_NONBLOCK);
	d->child = pipeline_new_command_args(e->program, e->arguments[0], e->arguments[1], NULL);
	pipecmd_discard_err(pipeline_get_command(d->child, 0), 1);
	pipeline_want_in(d->child, dup(d->to_child[0]));
	pipeline_want_out(d->child, -1);
	pipeline_start(d->child);
	d->fd = fileno(pipeline_get_outfile(d->child));
	tc_widen_pipe(d->fd);
	tc_widen_pipe(d->to_child[1]);
	return s;
}

static bool has_magic(struct tc_str start, const char *magic)
{
	for (size_t i = 0; magic[i]; i++) {
		if (i == start.size)
			return false;
		const char c = start.at[i];
		const bool printable = (c >= ' ' && c <= '~') || c == '\r' || c == '\n';

		if (magic[i] == '?' ? !printable : c != (magic[i] == '_' ? '\0' : magic[i]))
			return false;
	}
	return true;
}

static const struct encoding *encoding_of(struct tc_stream *s)
{
	struct tc_str start = tc_stream_unread(s);

	/* A whole line is enough to go by: a live stream must not wait for more. */
	while (start.size < LONGEST_MAGIC && !tc_ends(start, TC_STR("\n")) && !s->ended)
		start = tc_stream_peek(s, start.size + 1);
	for (size_t i = 0; i < TC_COUNT(encodings); i++)
		if (has_magic(start, encodings[i].magic))
			return &encodings[i];
	return NULL;
}

struct tc_stream *tc_stream_unpack(struct tc_stream *s)
{
	const struct encoding *e;

	for (int32_t depth = 0; (e = encoding_of(s)); depth++) {
		if (depth == MAX_ENCODINGS) {
			s->used = s->buf.size;
			end_stream(s, TC_TOO_DEEP);
			break;
		}
		s = e->program ? start_child(s, e) : new_inflater(s, e->name);
		if (!e->program)
			start_member(s);
	}
	return s;
}

void tc_stream_close(struct tc_stream *s)
{
	if (!s)
		return;
	if (s->decoder->child) {
		kill(pipeline_get_pid(s->decoder->child, 0), SIGPIPE);
		wait_for_child(s->decoder);
	}
	tc_stream_close(s->below);
	tc_buf_free(&s->buf);
	free(s->decoder->inflater);
	free(s->decoder);
	free(s);
}
