#include "io.h"

int64_t min_transfers = 1000;

bool is_transfer(const struct tc_row *row)
{
	return tc_number(row, "size") > 0;
}

static bool is_aggregated(const struct tc_row *row)
{
	return tc_is(tc_text(row, "kind"), "aggregate") && tc_text(row, "op");
}

bool has_aggregates(const struct diagnosis *d)
{
	return tc_evidence(d->job, "aggregated-io").count;
}

bool need_io_calls(struct diagnosis *d)
{
	const bool has_calls = tc_evidence(d->job, "io").count;

	/* Evidence from older releases leaves aggregates out. */
	if (!has_aggregates(d) && tc_pick(tc_result(d->job, TC_IO), is_aggregated).count)
		not_checked(d, has_calls ? "for the I/O calls that the traces give only as totals" :
					   "the traces give I/O calls only as totals");
	else if (!has_calls)
		does_not_apply(d, "the traces have no I/O calls");
	return has_calls;
}

struct tc_row sum_calls(const struct diagnosis *d, tc_row_test *picks)
{
	return tc_sum(tc_pick(tc_evidence(d->job, "io"), picks));
}

struct finding *add_io_finding(struct diagnosis *d, tc_row_test *picks)
{
	const struct tc_row calls = sum_calls(d, picks);
	const struct tc_rows callers = tc_pick(tc_evidence(d->job, "process-io"), picks);
	struct finding *const finding = add_finding(
		d, calls.time, clock_of(d, callers.count ? callers : d->job->processes),
		even_gain(d, calls.time, clock_of(d, callers.count ? callers : d->job->processes)));

	if (finding) {
		finding->calls = picks;
		finding->functions = tc_group_families(calls.members, "name");
	}
	return finding;
}

static bool has_file(const struct tc_row *row)
{
	return tc_json(row, "file").size;
}

/* Without evidence, a file's time is known only for all kinds of call together. */
const struct tc_row *blame_file(const struct diagnosis *d, struct finding *finding)
{
	const struct tc_rows own = tc_pick(sum_calls(d, finding->calls).members, has_file);
	const struct tc_row *const file = tc_longest(tc_group_families(
		own.count || d->job->has_evidence ? own : tc_spans(d->job, TC_FILES), "file"));
	const char *const name = tc_real_name(file, "file");

	add_text(finding, "file", name);
	if (name)
		add_detail(finding,
			   tc_phrase("%s most goes to %s: %s in %s.",
				     own.count ? "The" : "Of all I/O time, the", tc_as_name(name),
				     tc_as_time(file->time), tc_counted(file->count, "call")));
	return file;
}

/*
 * A kernel's trace has system calls too. Unlike strace's logs, it has a row of kind trace in the
 * job's facts.
 */
const char *io_advice(const struct diagnosis *d, const char *advice)
{
	if (!tc_having(tc_spans(d->job, TC_LAYERS), "cat", "syscall").count ||
	    tc_having(tc_result(d->job, TC_JOB), "kind", "trace").count)
		return advice;
	return tc_phrase(
		"%s These times include strace's own cost for each call, so trust the counts more.",
		advice);
}
