/* The frames with which Android's apps missed their deadlines by the most. */
#include "table.h"

static const char *process_cell(struct cell c)
{
	const struct tc_process *const process = c.row->process;
	const char *const name = tc_text(c.row, "process");

	if (name || !process)
		return escaped_name(name);
	return escaped_name(process->name ? process->name : process->pid);
}

/* As the trace's own clock has it, by which a viewer finds the frame. */
static const char *start_cell(struct cell c)
{
	return tc_phrase("%.3f s", tc_number(c.row, c.field) / 1e6);
}

static const char *length_cell(struct cell c)
{
	const double time = tc_number(c.row, c.field);

	return time > 0 ? escaped(tc_as_time(time)) : NULL;
}

static const char *text_cell(struct cell c)
{
	const char *const text = tc_text(c.row, c.field);

	return text ? escaped_name(text) : NULL;
}

void put_frames(struct page *p)
{
	static const struct column columns[] = {
		{ "Process", process_cell, NULL, "name" },
		{ "Start", start_cell, "start", NULL },
		{ "Took", length_cell, "time", NULL },
		{ "Deadline", length_cell, "usual", NULL },
		{ "Slice", text_cell, "example", "name" },
		{ "In the slice", length_cell, "longest", NULL },
		{ "Thread", text_cell, "on", NULL },
		{ "Mostly", text_cell, "state", NULL },
		{ 0 },
	};
	const struct tc_rows late = tc_evidence(&p->job, "late-frame");

	if (!late.count)
		return;
	put_heading(p, "frames", "The worst frames");
	put_table(p, tc_first(tc_ranked(late), SHOWN), columns, 0);
	put_note(
		p,
		tc_phrase(
			"Apps missed the deadline of %s. Frames that only queued behind those, or that the compositor delayed, are not listed.",
			tc_counted(tc_sum(late).count, "frame")));
}
