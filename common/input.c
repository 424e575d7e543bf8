#include "tc.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define READ_SIZE ((size_t)128 << 10)
#define SAMPLE_SIZE 4096
#define PAUSE_MS 50 /* without input for this long, a burst is over */
#define PROGRESS_DELAY_MS 1000
#define PROGRESS_PERIOD_MS 200

static int is_trace_name(const struct dirent *entry)
{
	static const char *const indexes[] = { ".zindex", ".idx", ".dftindex", ".DS_Store" };
	const struct tc_str name = tc_str_of(entry->d_name);

	for (size_t i = 0; i < TC_COUNT(indexes); i++)
		if (tc_ends(name, tc_str_of(indexes[i])))
			return false;
	return !tc_starts(name, TC_STR("._")); /* macOS leaves these beside copied files */
}

/* Hidden files count, as DLIO hides its traces; hidden and linked directories do not. */
static void add_directory(struct tc_tool *t, const char *directory)
{
	const char *const slash = tc_ends(tc_str_of(directory), TC_STR("/")) ? "" : "/";
	struct dirent **entries;
	struct tc_buf path = { 0 };
	struct stat info;
	const int count = scandir(directory, &entries, is_trace_name, versionsort);

	if (count < 0) {
		tc_fail(t, "%s: %s", directory, strerror(errno));
		return;
	}
	for (int i = 0; i < count; free(entries[i++])) {
		path.size = 0;
		tc_putf(&path, "%s%s%s", directory, slash, entries[i]->d_name);
		if (stat(tc_terminated(&path), &info) != 0 || S_ISREG(info.st_mode))
			tc_list_add(&t->in.paths, tc_content(&path));
		else if (entries[i]->d_name[0] != '.' && lstat(path.at, &info) == 0 &&
			 S_ISDIR(info.st_mode))
			add_directory(t, path.at);
	}
	free(entries);
	tc_buf_free(&path);
}

bool tc_read_from(struct tc_tool *t, char *const *paths, size_t count)
{
	struct stat info;

	t->in.name = "stdin";
	tc_list_free(&t->in.paths);
	t->in.opened = 0;
	if (!count)
		tc_list_add(&t->in.paths, TC_STR("-"));
	for (size_t i = 0; i < count; i++) {
		const size_t before = t->in.paths.count;

		if (t->spec->role == TC_PARSER && stat(paths[i], &info) == 0 &&
		    S_ISDIR(info.st_mode))
			add_directory(t, paths[i]);
		else
			tc_list_add(&t->in.paths, tc_str_of(paths[i]));
		if (t->in.paths.count == before)
			tc_warn(t, "%s: no trace files in this directory", paths[i]);
	}
	return tc_ok(t);
}

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Only the stage that reads real files shows progress, so a pipeline has one such line. */
static void show_progress(struct tc_tool *t)
{
	struct tc_input *const in = &t->in;

	if (in->file_size <= 0 || !in->progress_due || now_ms() < in->progress_due)
		return;
	const double done = (double)lseek(in->file_fd, 0, SEEK_CUR) / (double)in->file_size;

	fprintf(stderr, "\r%s: file %zu of %zu, %.0f%%\033[K", t->spec->name, in->opened,
		in->paths.count, 100 * done);
	in->progress_shown = true;
	in->progress_due = now_ms() + PROGRESS_PERIOD_MS;
}

void tc_hide_progress(struct tc_tool *t)
{
	if (t->in.progress_shown)
		fputs("\r\033[K", stderr);
	t->in.progress_shown = false;
}

static ssize_t read_some(struct tc_tool *t, char *to)
{
	struct pollfd ready = { .fd = t->in.fd, .events = POLLIN };

	if (t->in.is_stream && t->out.buf.size && poll(&ready, 1, 0) == 0) {
		tc_flush_most(t);
		if (t->out.buf.size && poll(&ready, 1, PAUSE_MS) == 0)
			tc_flush(t);
	}
	for (;;) {
		const ssize_t size = read(t->in.fd, to, READ_SIZE);

		if (size >= 0 || (errno != EINTR && errno != EAGAIN))
			return size;
		poll(&ready, 1, -1);
	}
}

bool tc_read_more(struct tc_tool *t)
{
	struct tc_input *const in = &t->in;
	const size_t held = (size_t)(in->end - in->at);

	if (in->ended || in->fd < 0 || t->stopped)
		return false;
	if (held > TC_MAX_LINE + 1) {
		in->line++;
		return tc_reject(t, "longer than the limit of 64 MiB; is this a text file?");
	}
	if (held && in->at != in->buf.at)
		memmove(in->buf.at, in->at, held);
	in->buf.size = held;
	const ssize_t size = read_some(t, tc_room(&in->buf, READ_SIZE));

	if (size < 0)
		tc_fail(t, "%s: %s", in->name, strerror(errno));
	in->at = in->buf.at;
	in->end = in->at + held + TC_MAX(size, 0);
	in->decoded_size += TC_MAX(size, 0);
	in->ended = size <= 0;
	show_progress(t);
	if (in->ended)
		tc_stop_decoders(t, true);
	return !in->ended && tc_ok(t);
}

bool tc_next_line(struct tc_tool *t, struct tc_str *line)
{
	struct tc_input *const in = &t->in;
	const char *newline = NULL;
	size_t searched = 0;

	do {
		const size_t held = (size_t)(in->end - in->at);

		if (held > searched)
			newline = memchr(in->at + searched, '\n', held - searched);
		searched = held;
	} while (TC_UNLIKELY(!newline) && tc_read_more(t));
	if (TC_UNLIKELY(t->stopped || in->at == in->end))
		return false;
	*line = tc_between(in->at, newline ? newline : in->end);
	in->at = newline ? newline + 1 : in->end;
	in->unterminated = !newline;
	in->line++;
	while (line->size && line->at[line->size - 1] == '\r')
		line->size--;
	/* At the start of any line, since files get joined with cat. */
	if (TC_UNLIKELY(tc_starts(*line, TC_STR(TC_BOM))))
		*line = (struct tc_str){ line->at + 3, line->size - 3 };
	return line->size <= TC_MAX_LINE || tc_reject(t, "longer than the limit of 64 MiB");
}

bool tc_wrong_format(struct tc_tool *t)
{
	const char *const advice = tc_format_advice(tc_content(&t->in.sample), t->spec->name);

	return tc_fail(t, "%s: nothing in it can be read%s%s", t->in.name, advice ? "; " : "",
		       advice ? advice : "; the manual lists the formats that this tool knows");
}

static void close_file(struct tc_tool *t)
{
	struct tc_input *const in = &t->in;

	if (in->fd < 0)
		return;
	tc_stop_decoders(t, false);
	if (in->file_skipped && !in->file_understood)
		tc_wrong_format(t);
	close(in->file_fd);
	in->fd = -1;
	in->at = in->end;
}

static bool open_file(struct tc_tool *t, const char *path)
{
	struct tc_input *const in = &t->in;
	const bool is_stdin = strcmp(path, "-") == 0;
	struct stat info;

	in->name = is_stdin ? "stdin" : path;
	in->fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) :
			    open(path, O_RDONLY | O_CLOEXEC);
	in->file_fd = in->fd;
	in->line = 0;
	in->decoded_size = 0;
	in->ended = in->file_understood = in->file_skipped = false;
	if (in->fd < 0 || fstat(in->fd, &info) != 0)
		return tc_fail(t, "%s: %s", in->name, strerror(errno));
	/* The kernel's trace_pipe calls itself an empty regular file, and blocks. */
	in->is_stream = !S_ISREG(info.st_mode) || info.st_size == 0;
	in->file_size = in->is_stream ? 0 : info.st_size;
	if (S_ISFIFO(info.st_mode))
		tc_widen_pipe(in->fd);
	if (isatty(in->fd))
		tc_warn(t, "reading from the terminal; name a file, or end the input with Ctrl-D");
	return true;
}

bool tc_next_file(struct tc_tool *t)
{
	struct tc_input *const in = &t->in;

	close_file(t);
	if (t->stopped || in->opened == in->paths.count) {
		tc_hide_progress(t);
		return false;
	}
	if (!in->opened && isatty(STDERR_FILENO) && !t->out.is_terminal)
		in->progress_due = now_ms() + PROGRESS_DELAY_MS;
	if (!open_file(t, in->paths.items[in->opened++]) || !tc_start_decoders(t))
		return false;
	if (tc_starts(tc_between(in->at, in->end), TC_STR(TC_BOM)))
		in->at += 3;
	in->sample.size = in->source.size = 0;
	tc_put(&in->sample,
	       (struct tc_str){ in->at, (size_t)TC_MIN(in->end - in->at, SAMPLE_SIZE) });
	if (t->source || (in->paths.count > 1 && !t->no_source))
		tc_put_string(&in->source, tc_str_of(in->name));
	return true;
}

void tc_close_input(struct tc_tool *t)
{
	close_file(t);
	tc_hide_progress(t);
	tc_list_free(&t->in.paths);
	tc_buf_free(&t->in.buf);
	tc_buf_free(&t->in.sample);
	tc_buf_free(&t->in.source);
}
