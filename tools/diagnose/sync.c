/* sync: a program waits for the disk again and again, as a database does for each commit. */
#include "io.h"

static int64_t min_syncs = 100;

static bool is_sync(const struct tc_row *row)
{
	return tc_is(tc_text(row, "op"), "sync");
}

static void check(struct diagnosis *d)
{
	if (!need_io_calls(d))
		return;
	const struct tc_row syncs = sum_calls(d, is_sync);
	struct finding *const finding =
		syncs.count > (double)min_syncs ? add_io_finding(d, is_sync) : NULL;

	if (!finding)
		return;
	finding->headline = tc_phrase("%s such as %s wait for the disk, and take %s.",
				      tc_counted(syncs.count, "call"),
				      tc_as_name(syncs.longest->name), tc_as_time(syncs.time));
	finding->advice = io_advice(
		d,
		"Make more changes between two syncs. In a database, put many statements in one transaction, or use a write-ahead log.");
	finding->command =
		summary_command(d->job, "op == \"sync\"",
				blame_file(d, finding)->name ? "file:family,name" : "name", "dur",
				"--sort dur_sum --limit 20");
}

const struct rule sync_rule = {
	.name = "sync",
	.check = check,
	.options = { { "min-syncs", 0, TC_INTEGER, &min_syncs, "N",
		       "sync needs more than this (100)" } },
};
