/* jank: a process's frames are late. */
#include "launch.h"

#include <math.h>

static const char *advice_for(const char *cause)
{
	if (strstr(cause, "app_deadline"))
		return "The app took too long to draw. See what its main and render threads do during the longest late frames, and move that work off them.";
	if (strstr(cause, "buffer_stuffing"))
		return "Frames queue up behind an earlier late one, which adds latency. Find that frame, and pace the drawing by the display.";
	return "The delay arose in the compositor or the display. See what competes with surfaceflinger for the CPU and the GPU.";
}

/* A prediction error says that the compositor misjudged the display's timing. Nobody sees that. */
static bool is_seen(const char *cause)
{
	return !tc_is(cause, "prediction_error");
}

static bool is_late(const struct tc_row *frames)
{
	TC_FOR_EACH (cause, tc_items(frames, "cause"))
		if (is_seen(cause))
			return true;
	return false;
}

static void report(struct diagnosis *d, const struct tc_row *frames, double length)
{
	const struct tc_row late = tc_sum(tc_pick(frames->members, is_late));
	const char *const name = tc_text(frames, "process"), *const pid = frames->process->pid;
	/* If the trace's length is unknown, the time of all frames stands in. */
	const struct clock clock = { length > 0 ? fmax(length, late.time) : frames->time,
				     .name = "the trace's length", .run = length };
	/* A late frame would still take as long as one that is on time. */
	const double usual = (frames->time - late.time) / fmax(frames->count - late.count, 1);
	struct finding *const finding =
		add_finding(d, late.time, clock, late.time - late.count * usual);
	struct tc_index causes = { 0 };

	if (!finding)
		return;
	TC_FOR_EACH (row, late.members)
		TC_FOR_EACH (cause, tc_items(row, "cause"))
			if (is_seen(cause))
				tc_file(&causes, cause, NULL, row);
	const struct tc_row *const cause = tc_longest(causes.sums);

	add_text(finding, "process", name);
	add_id(finding, "pid", pid);
	add_text(finding, "cause", cause->name);
	finding->because = cause->name;
	TC_FOR_EACH (row, late.members)
		tc_add_copy(&finding->functions, *row)->name = as_late_frames(row);
	finding->headline = tc_phrase("%s had %s, out of %s. Late frames took %s.",
				      name ? tc_as_name(name) : process_label(frames->process),
				      tc_counted(late.count, "late frame"),
				      tc_as_count(frames->count), tc_as_time(late.time));
	add_detail(finding,
		   tc_phrase("The costliest cause is %s: %s in %s.", tc_as_name(cause->name),
			     tc_as_time(cause->time), tc_counted(cause->count, "frame")));
	finding->advice = advice_for(tc_as_name(cause->name));
	finding->command = tc_phrase(
		"%s | tc-where %s | tc-table --sort dur --limit 20 --fields ts,dur,args.jank",
		parse_command(d->job, KERNEL_PARSERS),
		tc_shell_word(tc_phrase("name == \"actual_frame\" and has args.jank and %s",
					where_id("pid", pid))));
}

static void check(struct diagnosis *d)
{
	const double length = tc_trace_length(d->job);

	if (!tc_evidence(d->job, "frame").count)
		does_not_apply(d, "the traces have no frames");
	TC_FOR_EACH (frames, tc_group_processes(tc_evidence(d->job, "frame")))
		report(d, frames, length);
}

const struct rule jank_rule = { .name = "jank", .check = check };
