/* jank: a process's frames are late. */
#include "rule.h"

static const char *advice_for(const char *cause)
{
	if (strstr(cause, "app_deadline"))
		return "The app took too long to draw. See what its main and render threads do during the longest late frames, and move that work off them.";
	if (strstr(cause, "buffer_stuffing"))
		return "Frames queue up behind an earlier late one, which adds latency. Find that frame, and pace the drawing by the display.";
	return "The delay arose in the compositor or the display. See what competes with surfaceflinger for the CPU and the GPU.";
}

/* `frames` are the rows of one process. */
static void report(struct diagnosis *d, struct rows frames)
{
	const struct process *const process = &d->job.processes[frames.at->process];
	struct total all = { 0 }, late = { 0 };
	struct tally causes = { 0 };

	FOR_ROWS (row, frames) {
		all.count += row->count;
		all.time += row->time;
		if (!row->cause)
			continue;
		late.count += row->count;
		late.time += row->time;
		for (const char *rest = row->cause; *rest; rest += strspn(rest, ", ")) {
			const size_t size = strcspn(rest, ",");

			tally_row(&causes, keep((struct tc_str){ rest, size }), row);
			rest += size;
		}
	}
	const struct total cause = costliest(&causes);
	/* A trace may have a process's frames and none of its spans. */
	struct finding *const finding =
		cause.key ? add_finding(d, late.time, TC_MAX(process->traced, all.time)) : NULL;

	free_tally(&causes);
	if (!finding)
		return;
	add_text(finding, "process", process->name);
	add_id(finding, "pid", process->pid);
	add_text(finding, "cause", cause.key);
	finding->because = cause.key;
	finding->headline =
		format("%s had %s, out of %s. Late frames took %s.",
		       process->name ? as_name(process->name) : process_label(process),
		       counted(late.count, "late frame"), as_count(all.count), as_time(late.time));
	finding->detail = format("The costliest cause is %s: %s in %s.", cause.key,
				 as_time(cause.time), counted(cause.count, "frame"));
	finding->advice = advice_for(cause.key);
	finding->command = format(
		"%s | tc-where %s | tc-table --sort dur --limit 20 --fields ts,dur,args.jank",
		kernel_records_command(d),
		shell_word(format("name == \"actual_frame\" and has args.jank%s",
				  process->pid ? format(" and pid == %s", process->pid) : "")));
}

void check_jank(struct diagnosis *d)
{
	const struct rows all = d->job.rows[FRAME];

	if (need_evidence(d) && !all.count)
		not_checked(d, "the traces have no frames");
	for (size_t first = 0, end = 0; first < all.count; first = end) {
		while (end < all.count && all.at[end].process == all.at[first].process)
			end++;
		report(d, (struct rows){ .at = all.at + first, .count = end - first });
	}
}
