#include "shell.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#define REPLY_END "end of reply"
#define READ_SIZE 4096

/* Only the end of its input stops sqlite3, so it rolls back even if a signal ends the job. */
static void prepare_child(void *unused)
{
	static const int blocked[] = { SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM };
	sigset_t set;

	(void)unused;
	sigemptyset(&set);
	for (size_t i = 0; i < TC_COUNT(blocked); i++)
		sigaddset(&set, blocked[i]);
	sigprocmask(SIG_BLOCK, &set, NULL);
	dup2(STDOUT_FILENO, STDERR_FILENO);
}

bool start_shell(struct shell *shell, struct tc_tool *t, const char *path, const char *name)
{
	*shell = (struct shell){ .tool = t, .name = name };
	if (!tc_have_program("sqlite3"))
		return tc_fail(t,
			       "the program sqlite3 is not on PATH; install the package sqlite3");
	pipecmd *const command =
		pipecmd_new_args("sqlite3", "-batch", "-bail", "-init", "/dev/null", path, NULL);

	pipecmd_pre_exec(command, prepare_child, NULL, NULL);
	shell->process = pipeline_new_commands(command, NULL);
	pipeline_want_in(shell->process, -1);
	pipeline_want_out(shell->process, -1);
	pipeline_start(shell->process);
	shell->to = fileno(pipeline_get_infile(shell->process));
	shell->from = fileno(pipeline_get_outfile(shell->process));
	return true;
}

/* False if sqlite3 ends first; the reply is then its last words. */
static bool read_reply(struct shell *shell)
{
	struct tc_buf *const reply = &shell->reply;
	const struct tc_str end = TC_STR(REPLY_END "\n");

	for (reply->size = 0; !tc_ends(tc_content(reply), end);) {
		const ssize_t size = read(shell->from, tc_room(reply, READ_SIZE), READ_SIZE);

		if (size > 0)
			reply->size += (size_t)size;
		else if (!size || errno != EINTR)
			return false;
	}
	reply->size -= end.size;
	tc_terminated(reply);
	return true;
}

static bool report_failure(struct shell *shell)
{
	const char *why = tc_terminated(&shell->reply);
	const char *const place = strstr(why, "near line "); /* of SQL that the user never saw */

	if (place && strstr(place, ": "))
		why = strstr(place, ": ") + 2;
	return tc_fail(shell->tool, "%s: sqlite3 failed: %.*s", shell->name,
		       *why ? (int)strcspn(why, "\n") : TC_MAX_MESSAGE,
		       *why ? why : "it was killed or could not run");
}

bool tell(struct shell *shell, struct tc_str sql)
{
	if (!tc_ok(shell->tool))
		return false;
	/* Only for this write: the decoders of later files must not inherit it. */
	signal(SIGPIPE, SIG_IGN);
	const bool sent = tc_write_all(shell->to, sql);

	signal(SIGPIPE, SIG_DFL);
	if (sent)
		return true;
	read_reply(shell);
	return report_failure(shell);
}

bool ask(struct shell *shell, const char *sql)
{
	return tell(shell, tc_str_of(sql)) && tell(shell, TC_STR("\nSELECT '" REPLY_END "';\n")) &&
	       (read_reply(shell) || report_failure(shell));
}

void stop_shell(struct shell *shell)
{
	/* Its status adds nothing: it is 0 even without a commit, and a reply has confirmed that.
	 */
	if (shell->process) {
		pipeline_wait(shell->process);
		pipeline_free(shell->process);
	}
	tc_buf_free(&shell->reply);
}
