#include "showing.h"

#include <errno.h>

void tc_show_as_table(struct tc_tool *t, const char *const *arguments)
{
	if (!t->out.is_terminal || !tc_ok(t) ||
	    (t->output_path && strcmp(t->output_path, "-") != 0))
		return;
	pipecmd *const command = tc_own_command("tc-table");

	if (!command) {
		tc_fail(t, "a terminal needs tc-table, installed beside this program: %s",
			strerror(errno));
		return;
	}
	while (*arguments)
		pipecmd_arg(command, *arguments++);
	pipeline *const table = pipeline_new_commands(command, NULL);

	pipeline_want_in(table, -1);
	pipeline_start(table);
	tc_output_to_table(&t->out, table);
}

struct winsize tc_terminal_size(const struct tc_output *out)
{
	struct winsize size = { 0 };

	ioctl(tc_output_descriptor(out), TIOCGWINSZ, &size);
	return size;
}
