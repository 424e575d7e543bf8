/* The start and end of a run, and the messages in between. */
#include "tc.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

#define MAX_OPTIONS 48

bool tc_fail(struct tc_tool *t, const char *format, ...)
{
	TC_FORMAT(text, format);
	return tc_log_fail(&t->log, "%s", text);
}

bool tc_reject(struct tc_tool *t, const char *format, ...)
{
	TC_FORMAT(text, format);
	return tc_tell(&t->log, tc_at_line(t->in, TC_FAILURE), "%s", text);
}

bool tc_misuse(struct tc_tool *t, const char *format, ...)
{
	TC_FORMAT(text, format);
	if (tc_ok(t)) {
		tc_fail(t, "%.1900s; see %s --help", text, t->spec->name);
		t->log.status = TC_MISUSE;
	}
	return false;
}

bool tc_fail_upstream(struct tc_tool *t, struct tc_str tool, struct tc_str message)
{
	struct tc_message about = tc_at_line(t->in, TC_REMARK);

	about.code = TC_UPSTREAM_FAILED;
	/* Only the last stage of a pipeline reports this; the failed one gave the cause. */
	if (!tc_file_is_live(t->in) || !t->out.is_pipe || !t->out.is_ndjson)
		tc_tell(&t->log, about, "no result, because %.*s failed: %.*s", TC_SHOW(tool),
			(int)TC_MIN(message.size, 900), message.at ? message.at : "");
	tc_log_stop(&t->log, TC_FAILED, tool, message);
	return false;
}

/* A tool's own options, then those of its kind, then those of every tool. */
struct command_line {
	struct tc_option options[MAX_OPTIONS + 1];
	size_t count;
	bool help, version;
};

static void add_options(struct command_line *line, const struct tc_option *options)
{
	while (options && options->name && line->count < MAX_OPTIONS)
		line->options[line->count++] = *options++;
}

static void gather_options(struct tc_tool *t, const struct tc_option *more,
			   struct command_line *line)
{
	const struct tc_option for_all[] = {
		{ "output", 'o', TC_TEXT, &t->output_path, "FILE",
		  "replace FILE, only on success" },
		{ "help", 'h', TC_FLAG, &line->help, NULL, "show this help" },
		{ "version", 0, TC_FLAG, &line->version, NULL, "show the version" },
		{ 0 },
	};

	add_options(line, t->spec->options);
	add_options(line, more);
	add_options(line, for_all);
}

static void describe(struct tc_tool *t, const struct command_line *line)
{
	const struct tc_spec *const spec = t->spec;
	struct tc_buf *const out = &t->out.buf;

	if (line->help) {
		tc_putf(out, "usage: %s [OPTION]...%s%s%s\n\n%s\n\n", spec->name,
			spec->operands ? " " : "", spec->operands ? spec->operands : "",
			spec->no_files ? "" : " [FILE]...", spec->about);
		tc_put_option_help(out, line->options);
		tc_putf(out, "\nexample:\n  %s\n\nThe manual: man %s\n", spec->example, spec->name);
	} else {
		tc_putf(out, "%s %s\n", spec->name, TC_VERSION);
	}
	tc_output_flush(&t->out);
	t->log.stopped = true;
}

static bool read_command_line(struct tc_tool *t, const struct tc_option *more, char *const *words)
{
	const struct tc_spec *const spec = t->spec;
	struct command_line line = { 0 };
	struct tc_list others = { 0 };
	struct tc_buf problem = { 0 };
	size_t operands = 0;

	gather_options(t, more, &line);
	if (!tc_read_options(line.options, words, &others, &problem))
		tc_misuse(t, "%s", tc_terminated(&problem));
	else if (line.help || line.version)
		describe(t, &line);
	for (const char *word = spec->operands; word; word = strchr(word + 1, ' '))
		operands++;
	const bool repeats = operands && strstr(spec->operands, "...");

	for (size_t i = 0; i < others.count; i++)
		tc_list_add(i < operands || repeats ? &t->operands : &t->files,
			    tc_str_of(others.items[i]));
	if (t->operands.count < operands || (spec->no_files && t->files.count))
		tc_misuse(t, "expected %s", spec->operands);
	tc_list_free(&others);
	tc_buf_free(&problem);
	return tc_ok(t);
}

static void prepare_process(void)
{
	signal(SIGPIPE, SIG_DFL);
	signal(SIGCHLD, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN); /* a size limit is then a write error like any other */
	/* Under SCHED_BATCH a waking stage preempts no busy one. A policy the user set stays. */
	if (sched_getscheduler(0) == SCHED_OTHER)
		sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){ 0 });
	/* Fills a closed descriptor with one that fails, so that no file becomes stdout. */
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0)
			open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

static void report_no_memory(void *tool)
{
	struct tc_tool *const t = tool;

	tc_fail(t, "out of memory");
	tc_output_close(&t->out);
}

/* Results go on whenever the input pauses, so that a pipeline can follow a live trace. */
static void flush_while_waiting(void *out, bool is_idle)
{
	(is_idle ? tc_output_flush : tc_output_flush_most)(out);
}

bool tc_start(struct tc_tool *t, const struct tc_spec *spec, const struct tc_option *more, int argc,
	      char **argv)
{
	*t = (struct tc_tool){ .spec = spec };
	prepare_process();
	tc_log_init(&t->log, spec->name);
	tc_output_init(&t->out, &t->log, spec->role != TC_WRITER);
	tc_on_no_memory(report_no_memory, t);
	tc_want(t, "kind");
	tc_want(t, "ts");
	tc_want(t, "dur");
	return read_command_line(t, more, argv + (argc > 0));
}

bool tc_write_to(struct tc_tool *t, const char *path)
{
	struct tc_buf answer = { 0 };
	char option[80];

	snprintf(option, sizeof(option), "--guard=%s", t->spec->name);
	if (tc_output_to_file(&t->out, path) && t->out.file.path && t->out.file.old.st_size)
		tc_ask_about_trace(&answer, option, path, STDIN_FILENO);
	if (answer.size)
		tc_fail(t, "%s: the output would replace this trace%s", path,
			tc_terminated(&answer));
	tc_buf_free(&answer);
	return tc_ok(t);
}

bool tc_connect(struct tc_tool *t, const struct tc_sifter *sifter)
{
	if (tc_ok(t) && t->output_path && strcmp(t->output_path, "-") != 0)
		tc_write_to(t, t->output_path);
	tc_output_start(&t->out);
	const struct tc_input_settings settings = {
		.sifter = sifter,
		.strict = t->strict,
		.salvage = t->salvage,
		.source = t->source,
		.no_source = t->no_source,
		.shows_progress = isatty(STDERR_FILENO) && !t->out.is_terminal,
		.output_path = t->output_path,
		.output_fd = t->out.fd,
		.on_wait = flush_while_waiting,
		.context = &t->out,
	};

	t->in = tc_input_new(&t->log, &settings);
	return tc_ok(t) && tc_read_from(t, t->files.items, t->files.count);
}

bool tc_open(struct tc_tool *t, const struct tc_spec *spec, int argc, char **argv)
{
	tc_start(t, spec, NULL, argc, argv);
	return tc_connect(t, NULL);
}

int tc_close(struct tc_tool *t)
{
	tc_input_free(t->in);
	tc_output_close(&t->out);
	tc_on_no_memory(NULL, NULL);
	tc_free_options(t->spec->options);
	tc_list_free(&t->kept_fields);
	tc_list_free(&t->operands);
	tc_list_free(&t->files);
	tc_scanner_free(&t->scanner);
	tc_log_free(&t->log);
	return (int)t->log.status;
}
