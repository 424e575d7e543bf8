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

bool tc_fail_unseen(struct tc_tool *t, tc_field field)
{
	const struct tc_str name = tc_field_name(t, field);
	struct tc_buf seen = { 0 };

	tc_put_seen_fields(&seen, t);
	tc_fail(t, "no record has the field '%.*s'; the fields are: %s", TC_SHOW(name),
		seen.size ? tc_terminated(&seen) : "none");
	tc_buf_free(&seen);
	return false;
}
