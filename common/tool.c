/* The start and end of a run, and the messages in between. */
#include "tc.h"

#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NAMED_SKIPS 5
/* Reserved at the start, so that running out of memory can still be reported. */
#define MESSAGE_ROOM ((size_t)TC_MAX_MESSAGE * 8)

static struct tc_tool *running; /* only for tc_out_of_memory, which has no caller to tell */

static void say(struct tc_tool *t, const char *label, const char *text)
{
	tc_hide_progress(t);
	t->message.size = 0;
	tc_putf(&t->message, "%s: %s", t->spec->name, label);
	tc_put_printable(&t->message, tc_str_of(text));
	fprintf(stderr, "%s\n", tc_terminated(&t->message));
}

static void stop(struct tc_tool *t, enum tc_status status, struct tc_str tool, struct tc_str why)
{
	t->stopped = true;
	t->status = status;
	tc_put(&t->failed_tool, tool);
	tc_put(&t->failure, why);
}

static bool fail(struct tc_tool *t, enum tc_status status, const char *text)
{
	if (!t->stopped) {
		say(t, "", text);
		stop(t, status, tc_str_of(t->spec->name), tc_str_of(text));
	}
	return false;
}

/* Formats a variadic function's message into the array `text`, from `offset` on. */
#define FORMAT(text, offset, format)                                                               \
	do {                                                                                       \
		va_list args;                                                                      \
		va_start(args, format);                                                            \
		vsnprintf((text) + (offset), sizeof(text) - (offset), format, args);               \
		va_end(args);                                                                      \
	} while (0)

static size_t print_place(const struct tc_tool *t, char *text)
{
	const int size =
		snprintf(text, TC_MAX_MESSAGE, "%.1000s:%" PRIu64 ": ", t->in.name, t->in.line);

	return (size_t)TC_MAX(size, 0);
}

bool tc_fail(struct tc_tool *t, const char *format, ...)
{
	char text[TC_MAX_MESSAGE];

	FORMAT(text, 0, format);
	return fail(t, TC_FAILED, text);
}

bool tc_reject(struct tc_tool *t, const char *format, ...)
{
	char text[TC_MAX_MESSAGE];
	const size_t place = print_place(t, text);

	FORMAT(text, place, format);
	return fail(t, TC_FAILED, text);
}

bool tc_misuse(struct tc_tool *t, const char *format, ...)
{
	char problem[TC_MAX_MESSAGE - 100], text[TC_MAX_MESSAGE];

	FORMAT(problem, 0, format);
	snprintf(text, sizeof(text), "%s; see %.40s --help", problem, t->spec->name);
	return fail(t, TC_MISUSE, text);
}

void tc_warn(struct tc_tool *t, const char *format, ...)
{
	char text[TC_MAX_MESSAGE];

	FORMAT(text, 0, format);
	if (!t->stopped)
		say(t, "warning: ", text);
}

bool tc_skip(struct tc_tool *t, const char *format, ...)
{
	char text[TC_MAX_MESSAGE];

	t->in.file_skipped = true;
	if (t->stopped || ++t->in.skipped > NAMED_SKIPS)
		return false;
	const size_t place = print_place(t, text);

	FORMAT(text, place, format);
	if (t->strict)
		return fail(t, TC_FAILED, text);
	say(t, "", text);
	return false;
}

bool tc_fail_upstream(struct tc_tool *t, struct tc_str tool, struct tc_str message)
{
	char text[TC_MAX_MESSAGE];
	const size_t place = print_place(t, text);

	snprintf(text + place, sizeof(text) - place, "no result, because %.*s failed: %.*s",
		 TC_SHOW(tool), (int)TC_MIN(message.size, 900), message.at ? message.at : "");
	/* The stage that failed has spoken and the last one will; those between need not. */
	if (!t->in.is_stream || !t->out.is_pipe || !t->out.is_ndjson)
		say(t, "", text);
	stop(t, TC_FAILED, tool, message);
	return false;
}

void tc_out_of_memory(void)
{
	struct tc_tool *const t = running;

	running = NULL;
	if (t) {
		fail(t, TC_FAILED, "out of memory");
		tc_close_output(t);
	}
	_exit(TC_FAILED);
}

/* A stage that wakes then lets a busy one finish its turn. A policy that the user chose stays. */
static void run_as_batch_work(void)
{
	if (sched_getscheduler(0) == SCHED_OTHER)
		sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){ 0 });
}

bool tc_open(struct tc_tool *t, const struct tc_spec *spec, int argc, char **argv)
{
	*t = (struct tc_tool){ .spec = spec, .in = { .fd = -1, .name = "stdin" } };
	signal(SIGPIPE, SIG_DFL);
	signal(SIGCHLD, SIG_DFL);
	signal(SIGXFSZ, SIG_IGN); /* a size limit is then a write error like any other */
	run_as_batch_work();
	tc_room(&t->message, MESSAGE_ROOM);
	tc_room(&t->failed_tool, MESSAGE_ROOM);
	tc_room(&t->failure, MESSAGE_ROOM);
	t->in.at = t->in.end = tc_room(&t->in.buf, 0);
	tc_init_output(t);
	running = t;
	tc_want(t, "kind");
	tc_want(t, "ts");
	tc_want(t, "dur");
	return tc_read_options(t, argc, argv) && tc_open_output(t) &&
	       tc_read_from(t, t->files.items, t->files.count);
}

int tc_close(struct tc_tool *t)
{
	if (t->in.skipped)
		tc_warn(t, "skipped %" PRIu64 " unreadable line%s; --strict makes that an error",
			t->in.skipped, t->in.skipped == 1 ? "" : "s");
	tc_close_input(t);
	tc_close_output(t);
	running = NULL;
	tc_free_options(t);
	tc_scanner_free(&t->scanner);
	tc_buf_free(&t->failed_tool);
	tc_buf_free(&t->failure);
	tc_buf_free(&t->message);
	return (int)t->status;
}
