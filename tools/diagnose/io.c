#include "io.h"

#include <stdlib.h>

bool is_transfer(const struct diagnosis *d, const struct row *row)
{
	(void)d;
	return row->size > 0;
}

struct calls sum_calls(const struct diagnosis *d, io_filter *picks)
{
	struct calls calls = { 0 };
	struct tally files = { 0 }, names = { 0 };

	FOR_ROWS (row, d->job.rows[IO]) {
		if (picks && !picks(d, row))
			continue;
		calls.count += row->count;
		calls.time += row->time;
		if (row->file)
			tally_row(&files, row->file, row);
		if (row->name)
			tally_row(&names, row->name, row);
	}
	calls.file = costliest(&files);
	calls.name = costliest(&names);
	free_tally(&files);
	free_tally(&names);
	return calls;
}

bool need_io_calls(struct diagnosis *d)
{
	const bool has_calls = d->job.rows[IO].count;

	if (d->job.has_aggregated_io)
		not_checked(d, has_calls ? "for the I/O calls that the traces give only as totals" :
					   "the traces give I/O calls only as totals");
	else if (!has_calls)
		not_checked(d, "the traces have no I/O calls");
	return has_calls;
}

/* Without evidence, it is not known which processes make the calls, so all count. */
static double traced_time_of_callers(const struct diagnosis *d, io_filter *picks)
{
	const struct job *const job = &d->job;
	bool *const calls = tc_zeroed(job->process_count + 1, sizeof(*calls));
	double traced = 0;

	FOR_ROWS (row, job->rows[PROCESS_IO])
		calls[row->process] |= picks(d, row);
	for (size_t i = 0; i < job->process_count; i++)
		if (calls[i] || !job->has_evidence)
			traced += job->processes[i].traced;
	free(calls);
	return traced;
}

/* A short-lived helper, such as a shell, may do nothing but stat files. That is no finding. */
static bool matters_to_the_job(const struct diagnosis *d, double cost)
{
	for (size_t i = 0; i < d->job.process_count; i++)
		if (cost < d->limits.min_share * d->job.processes[i].traced)
			return false;
	return true;
}

struct finding *add_io_finding(struct diagnosis *d, io_filter *picks, struct calls calls)
{
	struct finding *const finding =
		matters_to_the_job(d, calls.time) ?
			add_finding(d, calls.time, traced_time_of_callers(d, picks)) :
			NULL;

	if (!finding)
		return NULL;
	finding->calls = picks;
	FOR_ROWS (row, d->job.rows[IO])
		if (row->name && picks(d, row))
			tally_row(&finding->functions, family_of(row->name), row);
	if (calls.file.key) {
		add_text(finding, "file", shown_name(calls.file));
		finding->detail =
			format("The most goes to %s: %s in %s.", as_name(shown_name(calls.file)),
			       as_time(calls.file.time), counted(calls.file.count, "call"));
	}
	return finding;
}
