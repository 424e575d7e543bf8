/* What counters can say of a run without a large finding: how much of it is I/O. */
#include "io.h"

/* Less I/O than this is not the reason for a run's length. */
#define LITTLE 0.05
/* Of the I/O's time. With more exchange than this, the storage alone is not the bound. */
#define MUCH_EXCHANGE (1. / 3)

static double time_in(struct diagnosis *d, const char *state)
{
	return tc_sum(tc_having(tc_path(d->job), "state", state)).time;
}

static void distrust(struct diagnosis *d, struct finding *verdict, const struct tc_row *run)
{
	const struct tc_row *const most = tc_longest(tc_group_names(tc_evidence(d->job, "io")));

	verdict->headline = tc_phrase(
		"The counters cannot say why this run is long: one rank's calls add up to %s in a run of %s, so its threads overlap or the timers are wrong. Most is in %s.",
		tc_as_time(tc_number(run, "overrun")), tc_as_time(tc_number(run, "time")),
		calls_phrase(d, most->members));
	verdict->advice =
		"A thread that waits for a named pipe counts as I/O too. To see what the run waits for, trace it with strace -f -ttt -T or with DFTracer.";
}

static void blame_exchange(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_row *const calls =
		tc_longest(tc_group(sum_calls(d, is_transfer).members, "op"));
	const double exchange = time_in(d, "communication"), in_files = time_in(d, "io");
	const char *const place = place_of(d, calls->members);

	verdict->explains = exchange + in_files;
	verdict->headline = tc_phrase(
		"MPI-IO takes %s, to %s %s%s%s. Of that, %s is in the file system; for %s ranks exchange data and wait for each other.",
		part_of_run(d, verdict->explains), has_op(calls, "read") ? "read" : "write",
		tc_as_size(bytes_of(calls->members)), place ? " of " : "", place ? place : "",
		tc_as_time(in_files), tc_as_time(exchange));
	verdict->advice =
		"Make fewer and larger collective calls, and see that the ranks reach them together. More aggregators (the hint cb_nodes) may help.";
}

static void blame_the_rest(struct diagnosis *d, struct finding *verdict)
{
	const double exchange = time_in(d, "communication"), in_io = time_in(d, "io") + exchange;

	verdict->explains = verdict->run - in_io;
	if (tc_text(d->job->facts, "where")) {
		verdict->headline =
			tc_phrase("The I/O that --where keeps takes %s.", part_of_run(d, in_io));
		verdict->advice =
			"For a verdict on the whole run, analyse the log without --where.";
		return;
	}
	if (tc_having(tc_counted_runs(d->job), "partial", "true").count) {
		verdict->headline = tc_phrase(
			"The log is incomplete. The I/O that it has takes %s; the rest may be other I/O, computing or communication.",
			part_of_run(d, in_io));
		verdict->advice =
			"Give Darshan room for all files, with DARSHAN_MODMEM and MAX_RECORDS, and run again.";
		return;
	}
	if (in_io < LITTLE * verdict->run)
		verdict->headline =
			tc_phrase("I/O is not why this run is long: it takes only %s of %s (%s).",
				  tc_as_time(in_io), tc_as_time(verdict->run),
				  tc_as_percent(in_io / verdict->run));
	else
		verdict->headline = tc_phrase(
			"Most of the time goes elsewhere: I/O takes only %s%s.",
			part_of_run(d, in_io),
			2 * exchange > in_io ? ", mostly in MPI-IO's exchange and waiting" : "");
	verdict->advice =
		"Darshan does not see computing, communication or mapped files. To find where that time goes, profile the program, as with perf record -g.";
}

bool counters_bound(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_rows runs = tc_counted_runs(d->job);

	if (!runs.count)
		return false;
	const struct tc_row *const overrun = tc_longest(tc_weighed_by(runs, "overrun"));
	const double exchange = time_in(d, "communication"), in_io = time_in(d, "io") + exchange;

	if (overrun->weight > 0) {
		distrust(d, verdict, overrun);
	} else if (2 * in_io <= verdict->run) {
		blame_the_rest(d, verdict);
	} else if (exchange > MUCH_EXCHANGE * in_io) {
		blame_exchange(d, verdict);
	} else if (!storage_bound(d, verdict)) {
		verdict->explains = in_io;
		verdict->headline = tc_phrase("I/O takes %s, and the counters show no one cause.",
					      part_of_run(d, in_io));
		verdict->advice = "To see each call, run again with DXT_ENABLE_IO_TRACE=1.";
	}
	return true;
}
