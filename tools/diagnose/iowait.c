/* iowait: threads are blocked until a disk answers. Those of one name are judged together. */
#include "rule.h"

#include <stdlib.h>

/*
 * Kernel traces have few spans, or none. So a process's traced time is at least the time for
 * which its threads were not asleep.
 */
static double *traced_times(const struct job *job)
{
	double *const awake = tc_zeroed(job->process_count + 1, sizeof(*awake));
	double *const traced = tc_zeroed(job->process_count + 1, sizeof(*traced));

	FOR_ROWS (row, job->rows[STATE])
		(is(row->name, "iowait") ? traced : awake)[row->process] += row->time;
	for (size_t i = 0; i < job->process_count; i++)
		traced[i] = TC_MAX(TC_MAX(traced[i], awake[i]), job->processes[i].traced);
	free(awake);
	return traced;
}

static void report(struct diagnosis *d, struct total comm, const double *traced)
{
	struct tally callers = { 0 };
	uint32_t last_process = TC_NONE;
	double base = 0;

	FOR_ROWS (row, d->job.rows[STATE]) {
		if (!is(row->name, "iowait") || row->comm != comm.key)
			continue;
		if (row->caller)
			tally_row(&callers, row->caller, row);
		if (row->process != last_process)
			base += traced[row->process];
		last_process = row->process;
	}
	const struct total caller = costliest(&callers);
	struct finding *const finding = add_finding(d, comm.time, base);

	free_tally(&callers);
	if (!finding)
		return;
	add_text(finding, "comm", shown_name(comm));
	add_text(finding, "caller", caller.key);
	finding->because = caller.key ? caller.key : "I/O";
	finding->headline =
		format("The thread %s is blocked on I/O for %s, in %s.", as_name(shown_name(comm)),
		       as_time(comm.time), counted(comm.count, "wait"));
	if (caller.key)
		finding->detail = format("The kernel waits %s in %s.", as_time(caller.time),
					 as_name(caller.key));
	finding->advice =
		"Read the files ahead of time or on another thread, or read less; a cold page cache is the usual cause. tc-blockio shows how fast the disk was.";
	finding->command = format(
		"%s | tc-sched --iowait --until wakeup | tc-where %s | tc-groupby --keys comm,tid%s --stats sum,max | tc-table --sort dur_sum --limit 20",
		kernel_records_command(d), shell_word(where_named("comm", comm)),
		caller.key ? ",caller" : "");
}

void check_iowait(struct diagnosis *d)
{
	struct tally comms = { 0 };

	if (!need_evidence(d))
		return;
	double *const traced = traced_times(&d->job);

	FOR_ROWS (row, d->job.rows[STATE])
		if (is(row->name, "iowait"))
			tally_row(&comms, row->comm, row);
	for (size_t i = 0; i < comms.count; i++)
		report(d, comms.at[i], traced);
	if (!d->job.rows[STATE].count)
		not_checked(d, "the traces have no scheduler events");
	else if (!comms.count)
		not_checked(
			d,
			"no wait is marked as I/O; that takes sched_blocked_reason or sched_stat_iowait");
	free_tally(&comms);
	free(traced);
}
