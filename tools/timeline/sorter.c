#include "sorter.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

#define FAILED "tc-hierarchy could not order the spans"

void read_from_descriptor(struct tc_tool *t, int fd)
{
	char name[32], *path = name;

	snprintf(name, sizeof(name), "/dev/fd/%d", fd);
	tc_read_from(t, &path, 1);
}

static bool start(struct sorter *sorter)
{
	int ends[2];

	if (pipe2(ends, O_CLOEXEC) != 0)
		return tc_fail(sorter->tool, FAILED ": %s", strerror(errno));
	pipecmd *const command = tc_own_command("tc-hierarchy");

	if (!command) {
		close(ends[0]);
		close(ends[1]);
		return tc_fail(sorter->tool,
			       "tc-hierarchy, which orders the spans, is not beside this program");
	}
	sorter->feed = ends[1];
	sorter->process = pipeline_new_commands(command, NULL);
	pipeline_want_in(sorter->process, ends[0]);
	pipeline_want_out(sorter->process, -1);
	pipeline_start(sorter->process);
	return true;
}

static void feed(struct sorter *sorter)
{
	signal(SIGPIPE, SIG_IGN);
	if (!tc_write_all(sorter->feed,
			  tc_relay(&sorter->relay, sorter->feed, tc_content(&sorter->spans))))
		tc_fail(sorter->tool, FAILED);
	signal(SIGPIPE, SIG_DFL);
	sorter->spans.size = 0;
}

void sorter_add(struct sorter *sorter, const struct tc_record *span)
{
	if (!sorter->process && !start(sorter))
		return;
	tc_put(&sorter->spans, span->text);
	tc_put_char(&sorter->spans, '\n');
	if (sorter->spans.size >= TC_FLUSH_SIZE)
		feed(sorter);
}

bool sorter_read_back(struct sorter *sorter)
{
	if (!sorter->process)
		return false;
	if (tc_ok(sorter->tool))
		feed(sorter);
	else
		kill(pipeline_get_pid(sorter->process, 0), SIGPIPE); /* which ends it quietly */
	close(sorter->feed);
	read_from_descriptor(sorter->tool, fileno(pipeline_get_outfile(sorter->process)));
	return tc_ok(sorter->tool);
}

void sorter_close(struct sorter *sorter)
{
	tc_input_end_file(sorter->tool->in); /* after a failure, it must not wait for a reader */
	if (sorter->process && pipeline_wait(sorter->process) != 0)
		tc_fail(sorter->tool, FAILED);
	pipeline_free(sorter->process);
	tc_buf_free(&sorter->spans);
}
