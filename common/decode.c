/* Recognises a file by its content: what unpacks it, and which tool reads it. */
#include "tc.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <regex.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONGEST_MAGIC 6
#define GZIP_WARNING 2
#define QUICK_TO_TEST (2 << 20)
#define COULD_NOT_RUN 255 /* libpipeline's status for a failed exec */

static const struct decoder {
	const char *name, *magic; /* '?' is any printable byte, '_' a zero */
	const char *program, *arguments[2];
} decoders[] = {
	{ "gzip", "\x1f\x8b", "gzip", { "-dc" } },
	{ "zstd", "\x28\xb5\x2f\xfd", "zstd", { "-dcq", "--long=31" } },
	{ "zstd", "\x50\x2a\x4d\x18", "zstd", { "-dcq", "--long=31" } },
	{ "xz", "\xfd\x37zXZ_", "xz", { "-dc" } },
	{ "bzip2", "BZh?1A", "bzip2", { "-dc" } },
	{ "UTF-16", "\xff\xfe", "iconv", { "-fUTF-16LE", "-tUTF-8" } },
	{ "UTF-16", "\xfe\xff", "iconv", { "-fUTF-16BE", "-tUTF-8" } },
	{ "UTF-16", "?_?_", "iconv", { "-fUTF-16LE", "-tUTF-8" } },
	{ "UTF-16", "_?_?", "iconv", { "-fUTF-16BE", "-tUTF-8" } },
};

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

bool tc_have_program(const char *name)
{
	const char *path = getenv("PATH");
	struct tc_buf file = { 0 };
	bool found = false;

	for (path = path ? path : "/bin:/usr/bin"; *path && !found; path += *path == ':') {
		const size_t size = strcspn(path, ":");

		file.size = 0;
		tc_putf(&file, "%.*s/%s", (int)size, path, name);
		found = access(tc_terminated(&file), X_OK) == 0;
		path += size;
	}
	tc_buf_free(&file);
	return found;
}

/* A child's job: gives a decoder the bytes already read from a pipe, and then the rest. */
static void replay(void *input)
{
	const struct tc_input *const in = input;
	struct pollfd ready = { .fd = STDIN_FILENO, .events = POLLIN };
	char block[1 << 16];
	bool ok = tc_write_all(STDOUT_FILENO, tc_between(in->at, in->end));

	for (ssize_t size; ok && (size = read(STDIN_FILENO, block, sizeof(block))) != 0;)
		ok = size > 0 ?
			     tc_write_all(STDOUT_FILENO, (struct tc_str){ block, (size_t)size }) :
			     (errno == EINTR || errno == EAGAIN) && poll(&ready, 1, -1) != 0;
	_exit(!ok);
}

bool tc_decode_with(struct tc_tool *t, pipecmd *command, const char *name)
{
	struct tc_input *const in = &t->in;

	if (in->decoder_count == TC_MAX_DECODERS) {
		pipecmd_free(command);
		return tc_fail(t, "%s: packed more than %d times over", in->name, TC_MAX_DECODERS);
	}
	pipeline *const decoder = pipeline_new();

	if (in->is_stream || lseek(in->fd, in->at - in->end, SEEK_CUR) < 0)
		pipeline_command(decoder, pipecmd_new_function("replay", replay, NULL, in));
	pipecmd_discard_err(command, 1);
	pipeline_command(decoder, command);
	/* libpipeline closes the descriptor that it is given. */
	pipeline_want_in(decoder,
			 in->ended && in->is_stream ? open("/dev/null", O_RDONLY) : dup(in->fd));
	pipeline_want_out(decoder, -1);
	pipeline_start(decoder);
	in->decoder_names[in->decoder_count] = name;
	in->decoders[in->decoder_count++] = decoder;
	in->fd = fileno(pipeline_get_outfile(decoder));
	tc_widen_pipe(in->fd);
	in->at = in->end;
	in->decoded_size = 0;
	in->is_stream = true;
	in->ended = false;
	return true;
}

static const struct decoder *recognise(struct tc_tool *t)
{
	struct tc_input *const in = &t->in;

	/* A whole line is enough to go by: a live stream must not wait for more. */
	while (in->end - in->at < LONGEST_MAGIC && (in->at == in->end || in->end[-1] != '\n') &&
	       tc_read_more(t))
		continue;
	for (size_t i = 0; i < TC_COUNT(decoders); i++)
		if (has_magic(tc_between(in->at, in->end), decoders[i].magic))
			return &decoders[i];
	return NULL;
}

bool tc_start_decoders(struct tc_tool *t)
{
	for (const struct decoder *d; (d = recognise(t)) && tc_ok(t);) {
		const char *const program =
			d == decoders && tc_have_program("igzip") ? "igzip" : d->program;

		if (!tc_have_program(program))
			return tc_fail(
				t, "%s: reading %s data needs the program %s, which is not on PATH",
				t->in.name, d->name, program);
		tc_decode_with(t, pipecmd_new_args(program, d->arguments[0], d->arguments[1], NULL),
			       d->name);
	}
	return tc_ok(t);
}

static bool gzip_warns(int fd)
{
	pipeline *const test = pipeline_new_command_args("gzip", "-t", NULL);

	lseek(fd, 0, SEEK_SET);
	pipecmd_discard_err(pipeline_get_command(test, 0), 1);
	pipeline_want_in(test, dup(fd));
	return pipeline_run(test) == GZIP_WARNING;
}

/*
 * igzip stops without a word at bytes that start no member. It then leaves some of the file unread,
 * or has not written the size that the file ends in. Several members look like that too, so gzip
 * decides, where that is quick.
 */
static bool has_trailing_bytes(const struct tc_input *in)
{
	char tail[8] = { 0 };

	if (in->decoder_count > 1 || in->file_size < 4 ||
	    pread(in->file_fd, tail, 4, in->file_size - 4) != 4)
		return false;
	if (lseek(in->file_fd, 0, SEEK_CUR) < in->file_size ||
	    tc_load64(tail) > (uint64_t)in->decoded_size)
		return true;
	return tc_load64(tail) != (uint32_t)in->decoded_size && in->file_size <= QUICK_TO_TEST &&
	       tc_have_program("gzip") && gzip_warns(in->file_fd);
}

static void check_decoder(struct tc_tool *t, const char *name, int wait_status, bool left_input)
{
	const int status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : COULD_NOT_RUN;
	const bool gzip = strcmp(name, "gzip") == 0;
	const char *const file = t->in.name;
	const bool trailing = gzip && (status ? status == GZIP_WARNING :
						left_input || has_trailing_bytes(&t->in));

	if (trailing && t->strict)
		tc_fail(t, "%s: other bytes, or a damaged member, follow the gzip data", file);
	else if (trailing)
		tc_warn(t, "%s: ignored the bytes that follow the gzip data; it may be damaged",
			file);
	else if (status == COULD_NOT_RUN)
		tc_fail(t, "%s: the %s decoder was killed or could not run", file, name);
	else if (status && t->salvage)
		tc_warn(t, "%s: the %s data is cut or corrupt; kept what came out", file, name);
	else if (status)
		tc_fail(t, "%s: the %s data is cut or corrupt%s", file, name,
			t->spec->role == TC_PARSER ? "; --salvage keeps what can be read" : "");
}

void tc_stop_decoders(struct tc_tool *t, bool check)
{
	struct tc_input *const in = &t->in;

	for (; in->decoder_count; in->decoder_count--) {
		pipeline *const decoder = in->decoders[in->decoder_count - 1];
		int *statuses, count;

		/* Left alone, a child that waits for more input would never end. */
		for (int i = 0; !check && i < pipeline_get_ncommands(decoder); i++)
			if (pipeline_get_pid(decoder, i) > 0)
				kill(pipeline_get_pid(decoder, i), SIGPIPE);
		pipeline_wait_all(decoder, &statuses, &count);
		if (check && count > 1 && WIFEXITED(statuses[0]) && WEXITSTATUS(statuses[0]))
			tc_fail(t, "%s: cannot be read", in->name);
		if (check)
			check_decoder(t, in->decoder_names[in->decoder_count - 1],
				      statuses[count - 1], count > 1 && WIFSIGNALED(statuses[0]));
		free(statuses);
		pipeline_free(decoder);
	}
}

const char *tc_format_advice(struct tc_str sample, const char *reader)
{
	static const struct {
		const char *pattern, *advice;
	} formats[] = {
		{ "^\x17\x08\x44tracing",
		  "it is trace-cmd's binary format: run trace-cmd report FILE | tc-ftrace-parse" },
		{ "^PERFILE2",
		  "it is perf's binary format: run perf script -i FILE | tc-stack-parse" },
		{ "^PK\x03\x04|ustar", "it is an archive of files: unpack it first" },
		{ "\"ph\" *:|\"traceEvents\"",
		  "it looks like a DFTracer or Chrome trace, which tc-dft-parse reads" },
		{ "^\\{\".*\\}\r?$",
		  "it looks like records already, which tc-hierarchy, tc-groupby and tc-table read" },
		{ "^# tracer:|^TRACE:|^<!DOCTYPE|^<html|^cpus=|-[0-9]+ .*\\[[0-9]{3}\\] .*[0-9]: |\\| +[^ ]+\\(\\)",
		  "it looks like an ftrace or systrace trace, which tc-ftrace-parse reads" },
		{ "^([0-9]+ ){3,4}(0x[0-9a-f]+|\\(nil\\)) [0-9]+",
		  "it looks like a lock log, which tc-mutrace-bucket reads" },
		{ ";.* [0-9.]+\r?$|^[ \t]+[0-9a-f]+ .*\\(.*\\)|^# ========|nanoseconds|alloc_space",
		  "it looks like sampled stacks, which tc-stack-parse reads" },
	};
	char *const text = tc_strdup(sample);
	const char *advice = NULL;
	regex_t pattern;

	for (size_t i = 0; i < sample.size; i++)
		if (!text[i])
			text[i] = ' ';
	for (size_t i = 0; i < TC_COUNT(formats) && !advice; i++) {
		if (regcomp(&pattern, formats[i].pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB))
			continue;
		if (regexec(&pattern, text, 0, NULL, 0) == 0)
			advice = formats[i].advice;
		regfree(&pattern);
	}
	free(text);
	/* Telling a tool's user to run that same tool would not help. */
	const char *const which = advice ? strstr(advice, "which") : NULL;

	return which && strstr(which, reader) ? NULL : advice;
}
