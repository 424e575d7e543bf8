#include "sniff.h"

#include "stream.h"
#include "text.h"

#include <fcntl.h>
#include <unistd.h>

#define LONGEST_SIGN 64 /* of the texts in a format's `later` */

#define LONGEST_OUTPUT ((size_t)4 << 20) /* of a job, before its trace */
#define MOST_TRIES 32
/* A note may end in a few lines of a trace. */
#define LEAST_TRACE 1024

struct reader {
	int fd;
	struct tc_stream *stream;
};

/* If the file cannot be opened, the stream's first read fails. */
static struct reader open_reader(const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	struct tc_stream *const stream = tc_stream_unpack(tc_stream_open(fd, 0, INT64_MAX));

	if (tc_starts(tc_stream_peek(stream, strlen(TC_BOM)), TC_STR(TC_BOM)))
		stream->used += strlen(TC_BOM);
	return (struct reader){ fd, stream };
}

static void close_reader(struct reader reader)
{
	tc_stream_close(reader.stream);
	if (reader.fd >= 0)
		close(reader.fd);
}

static void keep_start(struct tc_start *start, struct tc_stream *stream, size_t size)
{
	const struct tc_str text = tc_stream_peek(stream, size + 1);

	start->text.size = 0;
	tc_put(&start->text, (struct tc_str){ text.at, TC_MIN(text.size, size) });
	start->is_all = text.size <= size;
	start->is_damaged = stream->damage != TC_INTACT;
}

void tc_read_start(struct tc_start *start, const char *path, size_t size)
{
	const struct reader reader = open_reader(path);

	keep_start(start, reader.stream, size);
	close_reader(reader);
}

static bool holds_any(struct tc_stream *stream, const char *signs)
{
	for (;;) {
		const struct tc_str text = tc_stream_peek(stream, TC_BLOCK_SIZE);

		for (struct tc_str rest = tc_str_of(signs), sign; tc_next_piece(&rest, '|', &sign);)
			if (memmem(text.at, text.size, sign.at, sign.size))
				return true;
		if (stream->ended)
			return false;
		stream->used += text.size - LONGEST_SIGN;
	}
}

/* The start of the first line that has one of the signs; or the text's end. */
static const char *line_with(struct tc_str text, const char *signs)
{
	for (struct tc_str rest = tc_str_of(signs), sign; tc_next_piece(&rest, '|', &sign);) {
		const char *const hit = memmem(text.at, text.size, sign.at, sign.size);
		const char *const newline =
			hit ? memrchr(text.at, '\n', (size_t)(hit - text.at)) : NULL;

		if (hit)
			text.size = newline ? (size_t)(newline + 1 - text.at) : 0;
	}
	return text.at + text.size;
}

static bool follows_output(struct tc_stream *stream, const struct tc_format_plan *plan)
{
	struct tc_str rest = tc_stream_peek(stream, LONGEST_OUTPUT), line;

	for (size_t i = 0; i < MOST_TRIES; i++) {
		rest = tc_between(line_with(rest, plan->after_output), rest.at + rest.size);
		if (rest.size < LEAST_TRACE)
			break;
		if (plan->fits((struct tc_str){ rest.at, TC_MIN(rest.size, TC_SAMPLE_SIZE) }))
			return true;
		tc_next_piece(&rest, '\n', &line);
	}
	return false;
}

static enum tc_format look_past_output(struct tc_stream *stream)
{
	const struct tc_str start = tc_stream_unread(stream);
	const struct tc_format_plan *plan;

	if (!start.size || memchr(start.at, 0, TC_MIN(start.size, TC_SAMPLE_SIZE)))
		return TC_OTHER_FORMAT;
	for (enum tc_format format = 0; (plan = tc_format_plan(format)); format++)
		if (plan->after_output && follows_output(stream, plan))
			return format;
	return TC_OTHER_FORMAT;
}

static enum tc_format look_further(struct tc_stream *stream)
{
	const struct tc_str start = tc_trim(tc_stream_unread(stream));
	const struct tc_format_plan *plan;

	for (enum tc_format format = 0; (plan = tc_format_plan(format)); format++)
		if (plan->opening && tc_starts(start, tc_str_of(plan->opening)))
			return holds_any(stream, plan->later) ? format : TC_OTHER_FORMAT;
	return look_past_output(stream);
}

enum tc_format tc_sniff(const char *path, struct tc_start *start)
{
	const struct reader reader = open_reader(path);
	enum tc_format format = tc_likely_format(tc_stream_peek(reader.stream, TC_SAMPLE_SIZE));

	if (start)
		keep_start(start, reader.stream, TC_SAMPLE_SIZE);
	if (!format || format == TC_RECORDS || format == TC_CHROME_JSON) {
		const enum tc_format named = tc_format_by_name(path);

		if (named == TC_DFTRACER || (named && format != TC_CHROME_JSON))
			format = named;
	}
	if (!format)
		format = look_further(reader.stream);
	close_reader(reader);
	return format;
}
