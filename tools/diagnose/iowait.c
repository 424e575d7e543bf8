/* iowait: threads are blocked until a disk answers. Those of one name are judged together. */
#include "launch.h"

#include <math.h>

static void report(struct diagnosis *d, const struct tc_row *comm, struct clock clock)
{
	const struct tc_row *const caller = tc_longest(tc_group(comm->members, "caller"));
	const char *const name = tc_real_name(comm, "comm");
	struct finding *const finding =
		add_finding(d, comm->time, clock, even_gain(d, comm->time, clock));

	if (!finding)
		return;
	add_text(finding, "comm", name);
	add_text(finding, "caller", caller->name);
	finding->because = caller->name ? caller->name : "I/O";
	tc_add_copy(&finding->functions, *comm)->name = as_io_waits(name);
	finding->headline =
		tc_phrase("The thread %s is blocked on I/O for %s, in %s.", tc_as_name(name),
			  tc_as_time(comm->time), tc_counted(comm->count, "wait"));
	if (caller->name)
		add_detail(finding, tc_phrase("The kernel waits %s in %s.",
					      tc_as_time(caller->time), tc_as_name(caller->name)));
	finding->advice =
		"Read the files ahead of time or on another thread, or read less; a cold page cache is the usual cause. tc-blockio shows how fast the disk was.";
	finding->command = tc_phrase(
		"%s | tc-sched --iowait --until wakeup | tc-where %s | tc-groupby --keys comm,tid%s --stats sum,max | tc-table --sort dur_sum --limit 20",
		parse_command(d->job, KERNEL_PARSERS), tc_shell_word(where_like("comm", name)),
		caller->name ? ",caller" : "");
}

static void check(struct diagnosis *d)
{
	const struct tc_rows states = tc_evidence(d->job, "state");
	const struct tc_rows waits = tc_having(states, "name", "iowait");
	const struct tc_index threads = tc_scheduled_threads(d->job);
	const double length = fmax(tc_trace_length(d->job), 1);

	if (!states.count)
		does_not_apply(d, "the traces have no scheduler events");
	else if (!waits.count)
		not_checked(
			d,
			"no wait is marked as I/O; that takes sched_blocked_reason or sched_stat_iowait");
	TC_FOR_EACH (comm, tc_group(waits, "comm")) {
		struct clock clock = { .name = "its threads' wall time", .run = length };

		TC_FOR_EACH (process, tc_group_processes(comm->members))
			TC_FOR_EACH (own, tc_group(process->members, "tid"))
				clock.wall += fmax(tc_find(&threads, own->name, own->process)->time,
						   own->time);
		clock.absence = fmax(1 - clock.wall / length, 0);
		report(d, comm, clock);
	}
}

const struct rule iowait_rule = { .name = "iowait", .check = check };
