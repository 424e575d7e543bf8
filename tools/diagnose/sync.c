/* sync: a program waits for the disk again and again, as a database does for each commit. */
#include "io.h"

#define USUAL_MIN_SYNCS 100
/* A sync is taken to cost as much as getting so many bytes onto the disk. */
#define SYNC_BYTES (1 << 20)
/* A commit makes no more than about this many other calls on a file for each sync of it. */
#define CALLS_IN_A_COMMIT 30

static int64_t min_syncs = NOT_SET;

static bool is_sync(const struct tc_row *row)
{
	return has_op(row, "sync");
}

/* The bytes must still reach the disk, but the locks, journals and writes of each commit go. */
static void sync_less_often(struct diagnosis *d, struct cure *cure, const struct tc_row *syncs)
{
	const struct tc_row all = calls_on(d, syncs->name, NULL);
	const double bytes = bytes_of(calls_on(d, syncs->name, "write").members);
	const double part = SYNC_BYTES / (SYNC_BYTES + bytes / syncs->count);

	cure_calls(d, cure, syncs->members, part);
	if (!syncs->name || tc_json(syncs, "several").size ||
	    all.count > CALLS_IN_A_COMMIT * syncs->count)
		return;
	TC_FOR_EACH (row, all.members)
		if (is_metadata(row) || has_op(row, "write") || has_op(row, "read"))
			cure_also(d, cure, only(row), part);
}

static void check(struct diagnosis *d)
{
	struct cure cure = { 0 };

	if (!need_io_calls(d))
		return;
	if (tc_counted_runs(d->job).count)
		does_not_apply(d, "Darshan counts the time of syncs as that of writes");
	TC_FOR_EACH (file, tc_group(sum_calls(d, is_sync).members, "file"))
		sync_less_often(d, &cure, file);
	struct finding *const finding = are_many(d, &cure, min_syncs, USUAL_MIN_SYNCS) ?
						add_io_finding(d, &cure, is_sync) :
						NULL;

	if (!finding)
		return;
	finding->headline =
		tc_phrase("Syncing to the disk after each small change takes %s, with %s.",
			  part_of_run(d, finding->explains), calls_phrase(d, cure.calls));
	finding->advice =
		"Make more changes between two syncs, or sync once at the end. In a database, commit many statements in one transaction, or use a write-ahead log.";
	blame_file(d, finding, cure.calls, "op == \"sync\"", "name", "dur");
}

const struct rule sync_rule = {
	.name = "sync",
	.check = check,
	.options = { { "min-syncs", 0, TC_INTEGER, &min_syncs, "N",
		       "sync needs more than this (100)" } },
};
