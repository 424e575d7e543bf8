/* metadata: opening, closing and looking up files takes at least half of the I/O time. */
#include "io.h"

static double least_share = 0.5;

static bool is_metadata(const struct tc_row *row)
{
	return tc_is(tc_text(row, "op"), "metadata");
}

static void check(struct diagnosis *d)
{
	if (!need_io_calls(d))
		return;
	const struct tc_row metadata = sum_calls(d, is_metadata);
	const double all =
		tc_sum(tc_evidence(d->job, "io")).time - sum_calls(d, tc_waits_on_channel).time;
	struct finding *const finding =
		metadata.time >= least_share * all ? add_io_finding(d, is_metadata) : NULL;

	if (!finding)
		return;
	const struct tc_row *const call = tc_longest(tc_group(metadata.members, "name"));

	finding->headline =
		tc_phrase("Metadata calls take %s, which is %s of the I/O time.",
			  tc_as_time(metadata.time), tc_as_percent(metadata.time / all));
	if (call->name)
		add_detail(finding,
			   tc_phrase("The costliest is %s: %s in %s.", tc_as_name(call->name),
				     tc_as_time(call->time), tc_counted(call->count, "call")));
	finding->advice = io_advice(
		d,
		call->name && strstr(call->name, "readlink") ?
			"Resolving a path, as realpath does, takes a call for each of its parts. Resolve each path once, and keep paths short." :
			"Use fewer and larger files, keep them open, and avoid repeated stat calls. "
			"On a shared file system, let one process look files up for all, or use a local disk.");
	finding->command =
		summary_command(d->job, "op == \"metadata\"" OF_FILES,
				blame_file(d, finding)->name ? "file:family,name" : "name", "dur",
				"--sort dur_sum --limit 20");
	if (!finding->command)
		finding->command = stored_command(d->shown_as, TC_IO, "has op", "cat,op");
}

const struct rule metadata_rule = {
	.name = "metadata",
	.check = check,
	.options = { { "metadata-share", 0, TC_FRACTION, &least_share, "N%",
		       "of the I/O time (50%)" } },
	.does_without_evidence = true,
};
