#include "output.h"

#include <errno.h>
#include <unistd.h>

static void fail_to_write(struct tc_output *out)
{
	out->broken = true;
	tc_fail_to_write(out->log, "cannot write %s: %s", out->path ? out->path : "the output",
			 strerror(errno));
}

/* A writer that holds back the end of a record keeps its turn until it has written that. */
static void flush(struct tc_output *out, bool may_hold)
{
	if (!out->buf.size)
		return;
	if (out->censor)
		out->censor(&out->buf);
	if (out->is_pipe)
		tc_set_turn(out->fd, true);
	const bool holds = may_hold && out->is_pipe && out->is_ndjson &&
			   tc_ends(tc_content(&out->buf), TC_STR("}\n")) &&
			   !tc_pipe_is_shared(out->fd);

	out->buf.size -= holds ? 2 : 0;
	const struct tc_str all = tc_content(&out->buf);

	if (!out->broken &&
	    !tc_write_all(out->fd, out->is_pipe ? tc_relay(&out->relay, out->fd, all) : all))
		fail_to_write(out);
	out->buf.size = 0;
	if (holds)
		TC_PUT(&out->buf, "}\n");
	else if (out->is_pipe)
		tc_set_turn(out->fd, false);
}

void tc_output_flush(struct tc_output *out)
{
	flush(out, false);
}

void tc_output_flush_most(struct tc_output *out)
{
	flush(out, true);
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

void tc_output_init(struct tc_output *out, struct tc_log *log, bool is_ndjson)
{
	*out = (struct tc_output){ .log = log, .is_ndjson = is_ndjson };
	tc_room(&out->buf, 2 * TC_FLUSH_SIZE);
	use_descriptor(out, STDOUT_FILENO);
}

void tc_output_start(struct tc_output *out)
{
	out->has_marked = out->is_pipe && tc_join_pipe(out->fd);
	out->marked_fd = out->fd;
}

bool tc_output_to_file(struct tc_output *out, const char *path)
{
	if (!tc_replacement_open(&out->file, path))
		return tc_fail_to_write(out->log, "cannot write %s: %s", path, strerror(errno));
	out->path = path;
	use_descriptor(out, out->file.fd);
	return true;
}

void tc_output_end_file(struct tc_output *out)
{
	const struct tc_lineage *const lineage = &out->log->lineage;

	tc_output_flush(out);
	if (lineage->is_doubtful && out->file.path && out->file.old.st_size)
		tc_log_fail(out->log, "%s " TC_KEPT_IN_DOUBT, out->path);
	if (!out->file.old.st_mode)
		out->file.fresh.st_mode &= ~tc_denied(lineage, out->file.fresh.st_gid);
	if (!tc_replacement_finish(&out->file, out->log->status == TC_OK))
		fail_to_write(out);
	out->path = NULL;
	use_descriptor(out, STDOUT_FILENO);
}

void tc_output_to_table(struct tc_output *out, pipeline *table)
{
	out->table = table;
	out->is_table = true;
	use_descriptor(out, fileno(pipeline_get_infile(table)));
}

static void end_with_error(struct tc_output *out)
{
	struct tc_buf *const buf = &out->buf;
	const char *const last_line = memrchr(buf->at, '\n', buf->size);

	tc_commit(buf, last_line && out->is_ndjson ? last_line + 1 : buf->at);
	tc_output_flush(out);
	if (!out->is_ndjson || out->is_terminal)
		return;
	TC_PUT(buf, "{\"kind\":\"tc-error\",\"tool\":");
	tc_put_string(buf, tc_content(&out->log->failed_tool));
	TC_PUT(buf, ",\"message\":");
	tc_put_string(buf, tc_content(&out->log->failure));
	TC_PUT(buf, "}\n");
}

/* Closing lets a pipe's reader finish, and some file systems report a lost write only now. */
static bool close_descriptor(const struct tc_output *out)
{
	const int fd = out->is_pipe ? out->fd : dup(out->fd);

	return fd < 0 || close(fd) == 0;
}

void tc_output_close(struct tc_output *out)
{
	int *statuses, count;

	if (out->log->status != TC_OK)
		end_with_error(out);
	tc_output_flush(out);
	/* An error record tells of a failure by itself, and better. */
	if (out->has_marked && (out->log->status == TC_OK || (out->is_ndjson && !out->broken)))
		tc_leave_pipe(out->marked_fd, &out->log->lineage);
	if (out->table) {
		pipeline_wait_all(out->table, &statuses, &count);
		if (statuses[0])
			tc_log_fail(out->log, "tc-table could not show the result");
		tc_free(statuses);
		pipeline_free(out->table);
	} else if (out->path) {
		tc_output_end_file(out);
	} else if (!close_descriptor(out)) {
		fail_to_write(out);
	}
	tc_buf_free(&out->buf);
	tc_buf_free(&out->whole_record);
	tc_scanner_free(&out->scanner);
}
