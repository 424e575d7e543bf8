/* Tells how a stream is packed, and runs the program that unpacks it. */
#include "pipe.h"
#include "stream.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONGEST_MAGIC 6
#define COULD_NOT_RUN 255 /* libpipeline's status for a failed exec */

static const struct encoding {
	const char *name, *magic; /* '?' is any printable byte, '_' a zero, '#' 0x50 to 0x5f */
	const char *program, *arguments[2];
} encodings[] = {
	{ "gzip", TC_GZIP_MAGIC, NULL, { NULL } },
	{ "zstd", "\x28\xb5\x2f\xfd", "zstd", { "-dcq", "--long=31" } },
	{ "zstd", "#\x2a\x4d\x18", "zstd", { "-dcq", "--long=31" } },
	{ "xz", "\xfd\x37zXZ_", "xz", { "-dc" } },
	{ "bzip2", "BZh?1A", "bzip2", { "-dc" } },
	{ "UTF-16", "\xff\xfe", "iconv", { "-fUTF-16LE", "-tUTF-8" } },
	{ "UTF-16", "\xfe\xff", "iconv", { "-fUTF-16BE", "-tUTF-8" } },
	{ "UTF-16", "?_?_", "iconv", { "-fUTF-16LE", "-tUTF-8" } },
	{ "UTF-16", "_?_?", "iconv", { "-fUTF-16BE", "-tUTF-8" } },
};

struct child {
	pipeline *process;
	int input[2], output, messages;
};

/* The user's options could drop data, or silence the one sign that bzip2 has dropped some. */
static void prepare_child(void *messages)
{
	static const char *const options[] = { "XZ_OPT", "XZ_DEFAULTS", "BZIP2", "BZIP" };

	for (size_t i = 0; i < TC_COUNT(options); i++)
		unsetenv(options[i]);
	dup2(*(const int *)messages, STDERR_FILENO);
}

static enum tc_damage wait_for(struct child *child)
{
	int *statuses, count;
	char said[1024] = "";

	close(child->input[0]);
	if (child->input[1] >= 0)
		close(child->input[1]);
	pipeline_wait_all(child->process, &statuses, &count);
	const int status = WIFEXITED(statuses[0]) ? WEXITSTATUS(statuses[0]) : COULD_NOT_RUN;
	const bool left_some = pread(child->messages, said, sizeof(said) - 1, 0) > 0 &&
			       strstr(said, "trailing garbage");

	close(child->messages);
	tc_free(statuses);
	pipeline_free(child->process);
	if (!status)
		return left_some ? TC_TRAILING_BYTES : TC_INTACT;
	return status == COULD_NOT_RUN ? TC_NO_DECODER : TC_CORRUPT;
}

static void kill_child(struct tc_stream *s)
{
	struct child *const child = s->state;

	kill(pipeline_get_pid(child->process, 0), SIGPIPE);
	wait_for(child);
}

/* Reads what the child has written, or else gives it more to unpack. */
static void pump_child(struct tc_stream *s)
{
	struct child *const child = s->state;
	struct pollfd ends[] = { { child->output, POLLIN, 0 }, { child->input[1], POLLOUT, 0 } };

	if (poll(ends, TC_COUNT(ends), -1) < 0)
		return;
	if (ends[0].revents) {
		const ssize_t size =
			read(child->output, tc_room(&s->buf, TC_BLOCK_SIZE), TC_BLOCK_SIZE);

		s->buf.size += (size_t)TC_MAX(size, 0);
		if (size == 0)
			tc_stream_end(s, wait_for(child));
		return;
	}
	const struct tc_str packed = tc_stream_peek(s->below, 1);
	const ssize_t size = write(child->input[1], packed.at, packed.size);

	s->below->used += (size_t)TC_MAX(size, 0);
	if (!packed.size) {
		close(child->input[1]);
		child->input[1] = -1;
	}
}

static struct tc_stream *start_child(struct tc_stream *below, const struct encoding *e)
{
	struct tc_stream *const s = tc_stream_new(below, pump_child, sizeof(struct child));
	struct child *const child = s->state;

	s->encoding = e->name;
	s->program = e->program;
	s->abandon = kill_child;
	/* The reading end stays open here too, so a child that dies cannot cause a SIGPIPE. */
	if (pipe2(child->input, O_CLOEXEC) != 0) {
		tc_stream_end(s, TC_UNREADABLE);
		return s;
	}
	fcntl(child->input[1], F_SETFL, O_NONBLOCK);
	child->process =
		pipeline_new_command_args(e->program, e->arguments[0], e->arguments[1], NULL);
	child->messages = memfd_create("messages", MFD_CLOEXEC);
	pipecmd_pre_exec(pipeline_get_command(child->process, 0), prepare_child, NULL,
			 &child->messages);
	pipeline_want_in(child->process, dup(child->input[0]));
	pipeline_want_out(child->process, -1);
	pipeline_start(child->process);
	child->output = fileno(pipeline_get_outfile(child->process));
	tc_widen_pipe(child->output);
	tc_widen_pipe(child->input[1]);
	return s;
}

static bool has_magic(struct tc_str start, const char *magic)
{
	for (size_t i = 0; magic[i]; i++) {
		if (i == start.size)
			return false;
		const char c = start.at[i];
		const bool printable = (c >= ' ' && c <= '~') || c == '\r' || c == '\n';

		if (magic[i] == '?' ? !printable :
		    magic[i] == '#' ? c >> 4 != 5 :
				      c != (magic[i] == '_' ? '\0' : magic[i]))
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
		if (depth == TC_MAX_PACKINGS) {
			s = tc_stream_new(s, NULL, 1);
			tc_stream_end(s, TC_TOO_DEEP);
		} else {
			s = e->program ? start_child(s, e) : tc_stream_inflate_gzip(s);
		}
	}
	return s;
}
