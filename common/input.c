#include "input.h"

#include "intern.h"
#include "pipe.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define NAMED_SKIPS 5
#define IDLE_MS 50
#define PROGRESS_DELAY_MS 1000
#define PROGRESS_PERIOD_MS 200

/* One pass over a file. */
struct pass {
	struct tc_stream *stream, *file; /* the top and the bottom of the stack */
	uint64_t line;
	bool line_is_cut, understood, skipped, ended;
};

struct tc_input {
	struct tc_log *log;
	struct tc_input_settings settings;
	struct stat output; /* as it was before the run wrote to it */
	struct tc_list paths;
	size_t opened;
	int64_t progress_due;

	const char *name;
	int fd;
	bool is_pipe;
	int64_t start, limit, size; /* `start` is -1 for a live file */
	struct tc_buf sample, source;
	uint64_t skipped, dropped;
	struct tc_intern mended;     /* the kinds of fault that have had their warning */
	struct pass pass, suspended; /* the second is in use during a preview */
};

static int64_t now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

struct tc_input *tc_input_new(struct tc_log *log, const struct tc_input_settings *settings)
{
	struct tc_input *const in = tc_resize(NULL, 1, sizeof(*in));

	*in = (struct tc_input){ .log = log, .settings = *settings, .name = "stdin", .fd = -1 };
	in->progress_due = settings->shows_progress ? now_ms() + PROGRESS_DELAY_MS : 0;
	fstat(settings->output_fd, &in->output);
	return in;
}

void tc_input_free(struct tc_input *in)
{
	tc_input_end_file(in);
	tc_hide_progress(in->log);
	tc_list_free(&in->paths);
	tc_buf_free(&in->sample);
	tc_buf_free(&in->source);
	tc_free(in);
}

bool tc_input_use(struct tc_input *in, char *const *paths, size_t count)
{
	tc_input_end_file(in);
	in->name = "stdin";
	in->opened = 0;
	tc_list_free(&in->paths);
	if (!count)
		tc_list_add(&in->paths, TC_STR("-"));
	else if (in->settings.sifter)
		in->settings.sifter->list_traces(in->log, paths, count, in->settings.output_path,
						 &in->paths);
	for (size_t i = 0; i < count && !in->settings.sifter; i++)
		tc_list_add(&in->paths, tc_str_of(paths[i]));
	return !in->log->stopped;
}

struct tc_message tc_in_file(const struct tc_input *in, enum tc_level level)
{
	return (struct tc_message){ level, .file = in->name };
}

struct tc_message tc_at_line(const struct tc_input *in, enum tc_level level)
{
	return (struct tc_message){ level, .file = in->name, .line = in->pass.line };
}

static bool open_file(struct tc_input *in, const char *path)
{
	const bool is_stdin = strcmp(path, "-") == 0;
	struct stat info;

	in->name = is_stdin ? "stdin" : path;
	in->fd = is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			    open(path, O_RDONLY | O_CLOEXEC);
	if (in->fd < 0 || fstat(in->fd, &info) != 0)
		return tc_tell(in->log, tc_in_file(in, TC_FAILURE), "%s", strerror(errno));
	const bool is_output = S_ISREG(info.st_mode) && info.st_dev == in->output.st_dev &&
			       info.st_ino == in->output.st_ino;

	/* The kernel's trace_pipe calls itself an empty regular file, and blocks. */
	in->size = S_ISREG(info.st_mode) ? info.st_size : 0;
	in->start = in->size ? lseek(in->fd, 0, SEEK_CUR) : -1;
	in->limit = is_output ? in->output.st_size : INT64_MAX;
	if (is_output)
		tc_tell(in->log, tc_in_file(in, TC_WARNING),
			"it is also the output, so only the %" PRId64 " bytes that it had are read",
			in->limit);
	in->is_pipe = S_ISFIFO(info.st_mode) || S_ISSOCK(info.st_mode);
	if (in->is_pipe)
		tc_widen_pipe(in->fd);
	else if (S_ISREG(info.st_mode))
		tc_add_ancestor(&in->log->lineage, &info);
	if (isatty(in->fd))
		tc_tell(in->log, (struct tc_message){ .level = TC_WARNING },
			"reading from the terminal; name a file, or end the input with Ctrl-D");
	return true;
}

/* Text shows its format at once. Blanks and binary data need a whole sample. */
static bool is_too_little_to_tell(struct tc_str start)
{
	return start.size < TC_SAMPLE_SIZE && (!tc_trim(start).size || tc_has_control_bytes(start));
}

static void start_pass(struct tc_input *in)
{
	struct tc_stream *const file = tc_stream_open(in->fd, in->start, in->limit);

	in->pass = (struct pass){ .stream = tc_stream_unpack(file), .file = file };
	if (!tc_file_is_live(in))
		tc_stream_peek(in->pass.stream, TC_SAMPLE_SIZE);
	while (!in->pass.stream->ended && is_too_little_to_tell(tc_unread(in)))
		tc_stream_fill(in->pass.stream);
	if (tc_starts(tc_unread(in), TC_STR(TC_BOM)))
		tc_consume(in, strlen(TC_BOM), 0);
}

/* What to do with the current file, if it is for another tool; else NULL. */
static const char *advice_on_file(const struct tc_input *in, bool only_if_certain)
{
	return in->settings.sifter ? in->settings.sifter->advise(in->log->tool, tc_file_sample(in),
								 only_if_certain) :
				     NULL;
}

bool tc_wrong_format(struct tc_input *in)
{
	const char *const advice = advice_on_file(in, false);

	return tc_tell(in->log, tc_in_file(in, TC_FAILURE), "nothing in it can be read; %s",
		       advice ? advice : "the manual lists the formats that this tool knows");
}

bool tc_input_next_file(struct tc_input *in)
{
	const struct tc_input_settings *const settings = &in->settings;

	tc_input_end_file(in);
	if (in->log->stopped || in->opened == in->paths.count) {
		tc_hide_progress(in->log);
		return false;
	}
	if (!open_file(in, in->paths.items[in->opened++]))
		return false;
	start_pass(in);
	in->sample.size = in->source.size = 0;
	tc_put(&in->sample,
	       (struct tc_str){ tc_unread(in).at, TC_MIN(tc_unread(in).size, TC_SAMPLE_SIZE) });
	if (settings->source || (in->paths.count > 1 && !settings->no_source))
		tc_put_string(&in->source, tc_str_of(in->name));
	return !advice_on_file(in, true) || tc_wrong_format(in);
}

static void report_loss(struct tc_input *in, const char *code, uint64_t count, const char *lead,
			const char *thing)
{
	if (count)
		tc_tell(in->log, (struct tc_message){ TC_WARNING, code, in->name, .count = count },
			"%s %" PRIu64 " %s%s", lead, count, thing, count == 1 ? "" : "s");
}

void tc_input_end_file(struct tc_input *in)
{
	if (in->fd < 0)
		return;
	tc_end_preview(in);
	if (in->pass.skipped && !in->pass.understood)
		tc_wrong_format(in);
	report_loss(in, TC_SKIPPED, in->skipped, "skipped", "unreadable part");
	report_loss(in, TC_DROPPED, in->dropped, "the tracer dropped", "event");
	in->skipped = in->dropped = 0;
	tc_intern_free(&in->mended);
	/* Leaves a redirected stdin where it would be after plain reads. */
	if (in->pass.file && in->start >= 0)
		lseek(in->fd, in->start + in->pass.file->offset + (int64_t)in->pass.file->buf.size,
		      SEEK_SET);
	tc_stream_close(in->pass.stream);
	in->pass.stream = in->pass.file = NULL;
	close(in->fd);
	in->fd = -1;
}

void tc_replace_file(struct tc_input *in, int fd, int64_t size)
{
	tc_stream_close(in->pass.stream);
	dup3(fd, in->fd, O_CLOEXEC);
	in->start = 0;
	in->size = size;
	start_pass(in);
}

bool tc_start_preview(struct tc_input *in)
{
	if (tc_file_is_live(in))
		return false;
	tc_end_preview(in);
	in->suspended = in->pass;
	start_pass(in);
	return true;
}

void tc_end_preview(struct tc_input *in)
{
	if (!in->suspended.stream)
		return;
	tc_stream_close(in->pass.stream);
	in->pass = in->suspended;
	in->suspended.stream = NULL;
}

static const char *fault_of(const struct tc_stream *s)
{
	return s->damage == TC_CORRUPT ? "is cut or corrupt" :
					 "is followed by other bytes, or by a damaged member";
}

static void report_salvage(struct tc_input *in, const struct tc_stream *s)
{
	tc_tell(in->log, tc_in_file(in, TC_WARNING), "the %s data %s; kept what came out",
		s->encoding, fault_of(s));
	in->skipped++;
}

/* Reports the lowest stream first, since its damage causes any in those that decode it. */
static void report_damage(struct tc_input *in, const struct tc_stream *s)
{
	const struct tc_message failure = tc_in_file(in, TC_FAILURE);
	struct tc_log *const log = in->log;

	if (s->below)
		report_damage(in, s->below);
	if (s->damage == TC_UNREADABLE)
		tc_tell(log, failure, "%s", strerror(s->error));
	else if (s->damage == TC_TOO_DEEP)
		tc_tell(log, failure, "packed more than %d times over", TC_MAX_PACKINGS);
	else if (s->damage == TC_NO_DECODER)
		tc_tell(log, failure,
			"reading %s data needs the program %s, which is not on PATH or was killed",
			s->encoding, s->program);
	else if (s->damage == TC_TRAILING_ZEROS)
		tc_input_mend(in, "zeros", "the gzip data ends here, and only zeros follow");
	else if (s->damage && in->settings.salvage)
		report_salvage(in, s);
	else if (s->damage)
		tc_tell(log, failure, "the %s data %s%s", s->encoding, fault_of(s),
			in->settings.sifter ? "; --salvage keeps what can be read" : "");
}

/* Only the stage that reads real files shows progress, so a pipeline has one such line. */
static void show_progress(struct tc_input *in)
{
	if (!in->size || !in->progress_due || now_ms() < in->progress_due)
		return;
	tc_show_progress(in->log, "file %zu of %zu, %.0f%%", in->opened, in->paths.count,
			 100 * (double)in->pass.file->offset / (double)in->size);
	in->progress_due = now_ms() + PROGRESS_PERIOD_MS;
}

static void announce_wait(const struct tc_input *in, bool is_idle)
{
	if (in->settings.on_wait)
		in->settings.on_wait(in->settings.context, is_idle);
}

bool tc_input_comes_within(struct tc_input *in, int milliseconds)
{
	if (tc_stream_wait(in->pass.stream, 0))
		return true;
	announce_wait(in, true);
	return tc_stream_wait(in->pass.stream, milliseconds);
}

bool tc_read_more(struct tc_input *in)
{
	struct tc_stream *const s = in->pass.stream;
	const size_t held = tc_unread(in).size;

	if (!s || in->pass.ended || in->log->stopped)
		return false;
	if (held > TC_MAX_LINE + 1)
		return tc_tell(in->log,
			       (struct tc_message){ TC_FAILURE, .file = in->name,
						    .line = in->pass.line + 1 },
			       "longer than the limit of 64 MiB; is this a text file?");
	while (tc_unread(in).size == held && !s->ended) {
		if (!tc_stream_wait(s, 0)) {
			announce_wait(in, false);
			if (!tc_stream_wait(s, IDLE_MS))
				announce_wait(in, true);
		}
		tc_stream_fill(s);
	}
	show_progress(in);
	in->pass.ended = tc_unread(in).size == held;
	if (in->pass.ended && in->is_pipe &&
	    !tc_hear_pipe(in->fd, !in->sample.size, &in->log->lineage))
		tc_tell(in->log, tc_in_file(in, TC_FAILURE),
			"it ends too soon, because an earlier stage was killed or failed");
	if (in->pass.ended && !in->suspended.stream)
		report_damage(in, s);
	return !in->pass.ended && !in->log->stopped;
}

struct tc_str tc_peek_quietly(struct tc_input *in, size_t size)
{
	return tc_stream_peek(in->pass.stream, size);
}

bool tc_input_next_line(struct tc_input *in, struct tc_str *line)
{
	const char *newline;
	size_t searched = 0;

	do {
		*line = tc_unread(in);
		newline = memchr(line->at + searched, '\n', line->size - searched);
		searched = line->size;
	} while (TC_UNLIKELY(!newline) && tc_read_more(in));
	*line = newline ? tc_between(line->at, newline) : tc_unread(in);
	if (TC_UNLIKELY(in->log->stopped || (!newline && !line->size)))
		return false;
	tc_consume(in, line->size + (newline != NULL), 1);
	in->pass.line_is_cut = !newline;
	while (line->size && line->at[line->size - 1] == '\r')
		line->size--;
	/* A byte-order mark can start any line, since files get joined with cat. */
	if (TC_UNLIKELY(tc_starts(*line, TC_STR(TC_BOM))))
		*line = tc_between(line->at + strlen(TC_BOM), line->at + line->size);
	return line->size <= TC_MAX_LINE ||
	       tc_tell(in->log, tc_at_line(in, TC_FAILURE), "longer than the limit of 64 MiB");
}

void tc_input_skip(struct tc_input *in, const char *why)
{
	const bool is_fatal = !in->settings.salvage || in->settings.strict;

	in->pass.skipped = true;
	if (in->suspended.stream || ++in->skipped > NAMED_SKIPS)
		return;
	if (is_fatal && !in->pass.understood && advice_on_file(in, false))
		tc_wrong_format(in);
	tc_tell(in->log, tc_at_line(in, is_fatal ? TC_FAILURE : TC_WARNING), "%s%s", why,
		!is_fatal || in->settings.strict ? "" : "; --salvage keeps the rest");
}

void tc_input_mend(struct tc_input *in, const char *kind, const char *what)
{
	const uint32_t known = in->mended.count;

	if (!in->suspended.stream && tc_intern(&in->mended, tc_str_of(kind)) == known)
		tc_tell(in->log, tc_at_line(in, in->settings.strict ? TC_FAILURE : TC_WARNING),
			"%s", what);
}

void tc_note_dropped(struct tc_input *in, uint64_t count)
{
	if (!in->suspended.stream && __builtin_add_overflow(in->dropped, count, &in->dropped))
		in->dropped = UINT64_MAX;
}

struct tc_str tc_unread(const struct tc_input *in)
{
	return in->pass.stream ? tc_stream_unread(in->pass.stream) : TC_STR("");
}

void tc_consume(struct tc_input *in, size_t size, uint64_t lines)
{
	in->pass.stream->used += size;
	in->pass.line += lines;
}

int64_t tc_consumed(const struct tc_input *in)
{
	return in->pass.stream->offset + (int64_t)in->pass.stream->used;
}

void tc_decode_rest(struct tc_input *in, struct tc_stream *(*decoder)(struct tc_stream *below))
{
	in->pass.stream = decoder(in->pass.stream);
	in->pass.ended = false;
}

const struct tc_list *tc_input_paths(const struct tc_input *in)
{
	return &in->paths;
}

const char *tc_file_name(const struct tc_input *in)
{
	return in->name;
}

size_t tc_file_number(const struct tc_input *in)
{
	return in->opened;
}

struct tc_str tc_file_sample(const struct tc_input *in)
{
	return tc_content(&in->sample);
}

struct tc_str tc_file_source(const struct tc_input *in)
{
	return tc_content(&in->source);
}

bool tc_file_is_live(const struct tc_input *in)
{
	return in->start < 0;
}

uint64_t tc_line_number(const struct tc_input *in)
{
	return in->pass.line;
}

bool tc_line_is_cut(const struct tc_input *in)
{
	return in->pass.line_is_cut;
}

void tc_mark_understood(struct tc_input *in)
{
	in->pass.understood = true;
}

bool tc_is_understood(const struct tc_input *in)
{
	return in->pass.understood;
}
