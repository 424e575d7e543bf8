/* iowait: threads are blocked until a disk answers. Those of one name are judged together. */
#include "rule.h"

#include <math.h>

static void report(struct diagnosis *d, const struct tc_row *comm, double awake)
{
	const struct tc_row *const caller = tc_longest(tc_group(comm->parts, "caller"));
	const char *const name = tc_real_name(comm, "comm");
	struct clock clock = clock_of(d, comm->parts);

	/* Kernel traces have few spans, or none, but a thread lasts at least while it is awake. */
	if (clock.wall < awake)
		clock = (struct clock){ awake, "the time that its threads were awake",
					fmax(1 - awake / d->longest_thread, 0) };
	struct finding *const finding = add_finding(d, comm->time, clock);

	if (!finding)
		return;
	add_text(finding, "comm", name);
	add_text(finding, "caller", caller->name);
	finding->because = caller->name ? caller->name : "I/O";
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

	if (!states.count)
		does_not_apply(d, "the traces have no scheduler events");
	else if (!tc_having(states, "name", "iowait").count)
		not_checked(
			d,
			"no wait is marked as I/O; that takes sched_blocked_reason or sched_stat_iowait");
	TC_FOR_ROWS (comm, tc_group(states, "comm")) {
		const struct tc_row waits = tc_sum(tc_having(comm->parts, "name", "iowait"));

		/* A wait for I/O is among the states twice, as the thread is also blocked. */
		if (waits.count > 0)
			report(d, &waits, fmax(comm->time - waits.time, waits.time));
	}
}

const struct rule iowait_rule = { .name = "iowait", .check = check };
