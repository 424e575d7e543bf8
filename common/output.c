#include "tc.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIPE_SIZE (1 << 20)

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

/* Stages then switch less often. A refusal only costs speed. */
void tc_widen_pipe(int fd)
{
	fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
}

static void fail_to_write(struct tc_tool *t)
{
	t->out.broken = true;
	tc_fail(t, "cannot write %s: %s", t->output_path ? t->output_path : "the output",
		strerror(errno));
}

void tc_flush(struct tc_tool *t)
{
	struct tc_output *const out = &t->out;

	if (!out->broken && !tc_write_all(out->fd, tc_content(&out->buf)))
		fail_to_write(t);
	out->buf.size = 0;
}

/*
 * Between bursts a pipe is left within a record, so if this process is killed the next stage sees
 * a cut line, and does not take part of the input for the whole.
 */
void tc_flush_most(struct tc_tool *t)
{
	struct tc_output *const out = &t->out;
	const bool hold = out->is_pipe && out->is_ndjson && out->buf.size > 2 &&
			  tc_ends(tc_content(&out->buf), TC_STR("}\n"));

	out->buf.size -= hold ? 2 : 0;
	tc_flush(t);
	if (hold)
		TC_PUT(&out->buf, "}\n");
}

void tc_flush_if_full(struct tc_tool *t)
{
	if (TC_UNLIKELY(t->out.buf.size >= TC_FLUSH_SIZE))
		tc_flush_most(t);
}

static void use_descriptor(struct tc_output *out, int fd)
{
	struct stat info;

	out->fd = fd;
	out->is_terminal = isatty(fd);
	out->is_pipe = fstat(fd, &info) == 0 && S_ISFIFO(info.st_mode);
	if (out->is_pipe)
		tc_widen_pipe(fd);
}

void tc_init_output(struct tc_tool *t)
{
	tc_room(&t->out.buf, 2 * TC_FLUSH_SIZE);
	t->out.is_ndjson = t->spec->role != TC_WRITER;
	use_descriptor(&t->out, STDOUT_FILENO);
}

bool tc_open_output(struct tc_tool *t)
{
	if (!tc_choose_keys(t))
		return false;
	if (!t->output_path || strcmp(t->output_path, "-") == 0)
		return true;
	if (!tc_replacement_open(&t->out.file, t->output_path))
		return tc_fail(t, "cannot write %s: %s", t->output_path, strerror(errno));
	t->out.is_replacing = true;
	use_descriptor(&t->out, t->out.file.fd);
	return true;
}

/* The tc-table beside this program, so that a build runs uninstalled; else the one on PATH. */
static pipecmd *table_command(void)
{
	char path[PATH_MAX + sizeof("tc-table")];
	const ssize_t size = readlink("/proc/self/exe", path, PATH_MAX);
	char *const slash = size > 0 ? memrchr(path, '/', (size_t)size) : NULL;

	if (slash) {
		memcpy(slash + 1, "tc-table", sizeof("tc-table"));
		if (access(path, X_OK) == 0)
			return pipecmd_new(path);
	}
	return tc_have_program("tc-table") ? pipecmd_new("tc-table") : NULL;
}

void tc_show_as_table(struct tc_tool *t, const char *const *arguments)
{
	struct tc_output *const out = &t->out;
	pipecmd *const command =
		out->is_terminal && !out->is_replacing && tc_ok(t) ? table_command() : NULL;

	if (!command)
		return;
	while (*arguments)
		pipecmd_arg(command, *arguments++);
	out->table = pipeline_new_commands(command, NULL);
	pipeline_want_in(out->table, -1);
	pipeline_start(out->table);
	use_descriptor(out, fileno(pipeline_get_infile(out->table)));
}

static void end_with_error(struct tc_tool *t)
{
	struct tc_buf *const buf = &t->out.buf;
	const char *const last_line = memrchr(buf->at, '\n', buf->size);

	tc_commit(buf, last_line && t->out.is_ndjson ? last_line + 1 : buf->at);
	tc_flush(t);
	if (!t->out.is_ndjson || t->out.is_terminal)
		return;
	TC_PUT(buf, "{\"kind\":\"tc-error\",\"tool\":");
	tc_put_string(buf, tc_content(&t->failed_tool));
	TC_PUT(buf, ",\"message\":");
	tc_put_string(buf, tc_content(&t->failure));
	TC_PUT(buf, "}\n");
}

/* A pipe's reader then has its end at once; some file systems report a lost write only now. */
static bool close_descriptor(const struct tc_output *out)
{
	const int fd = out->is_pipe ? out->fd : dup(out->fd);

	return fd < 0 || close(fd) == 0;
}

void tc_close_output(struct tc_tool *t)
{
	struct tc_output *const out = &t->out;
	int *statuses, count;

	if (t->status != TC_OK)
		end_with_error(t);
	tc_flush(t);
	if (out->table) {
		pipeline_wait_all(out->table, &statuses, &count);
		if (statuses[0])
			tc_fail(t, "tc-table could not show the result");
		free(statuses);
		pipeline_free(out->table);
	} else if (out->is_replacing ? !tc_replacement_finish(&out->file, t->status == TC_OK) :
				       !close_descriptor(out)) {
		fail_to_write(t);
	}
	tc_buf_free(&out->buf);
}
