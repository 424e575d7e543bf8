/* metadata: opening, closing and looking up files takes at least half of the I/O time. */
#include "io.h"

static bool is_metadata(const struct diagnosis *d, const struct row *row)
{
	(void)d;
	return is(row->op, "metadata");
}

/* The summaries alone have the time of each file, but not of each kind of call on it. */
static void explain_without_evidence(const struct job *job, struct finding *finding)
{
	struct tally files = { 0 };

	FOR_ROWS (row, job->rows[JOB_FILE])
		tally_row(&files, row->file, row);
	const struct total file = costliest(&files);

	free_tally(&files);
	add_text(finding, "file", shown_name(file));
	if (file.key)
		finding->detail = format("Of all I/O time, the most goes to %s: %s.",
					 as_name(shown_name(file)), as_time(file.time));
	finding->command =
		format("tc-table --sort self_time_sum --fields cat,op,count,self_time_sum %s",
		       result_path(job, "io"));
}

void check_metadata(struct diagnosis *d)
{
	if (!need_io_calls(d))
		return;
	const struct calls all = sum_calls(d, NULL), metadata = sum_calls(d, is_metadata);

	if (metadata.time < d->limits.metadata_share * all.time)
		return;
	struct finding *const finding = add_io_finding(d, is_metadata, metadata);

	if (!finding)
		return;
	finding->headline = format("Metadata calls take %s, which is %s of the I/O time.",
				   as_time(metadata.time), as_percent(metadata.time / all.time));
	finding->advice =
		"Use fewer and larger files, keep them open, and avoid repeated stat calls. "
		"On a shared file system, let one process look files up for all, or use a local disk.";
	if (!d->job.has_evidence) {
		explain_without_evidence(&d->job, finding);
		return;
	}
	finding->detail = format("The costliest is %s: %s in %s. %s", as_name(metadata.name.key),
				 as_time(metadata.name.time), counted(metadata.name.count, "call"),
				 finding->detail);
	finding->command = summary_command(d, "op == \"metadata\"",
					   metadata.file.key ? "file:family,name" : "name", "dur",
					   "--sort dur_sum --limit 20");
}
