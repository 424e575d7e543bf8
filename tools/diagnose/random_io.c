/* random-io: many transfers go back in their file, which defeats read-ahead and write-behind. */
#include "io.h"

#include <math.h>

/* A trace does not show what order would save, so it is taken to be this part of the time. */
#define SAVED_BY_ORDER 0.5
/* Transfers this large hide a seek, so a few of them are no finding however long they take. */
#define LARGE_TRANSFER (1 << 20)

static double least_share = 0.2;

static bool goes_back(const struct tc_row *row)
{
	return tc_is(tc_text(row, "order"), "backward");
}

/* In a random order, about as many transfers jump ahead as go back. */
static struct cure in_order(struct diagnosis *d, struct tc_rows backward)
{
	struct cure cure = { 0 };

	cure_calls(d, &cure, backward, SAVED_BY_ORDER);
	TC_FOR_EACH (row, backward)
		TC_FOR_EACH (ahead, calls_on(d, tc_text(row, "file"), tc_text(row, "op")).members)
			if (tc_is(tc_text(ahead, "order"), "forward") && ahead->name == row->name &&
			    tc_text(ahead, "size") == tc_text(row, "size") &&
			    ahead->count < 2 * row->count)
				cure_also(d, &cure, only(ahead), SAVED_BY_ORDER);
	return cure;
}

static void check(struct diagnosis *d)
{
	if (!need_io_calls(d))
		return;
	const struct tc_row all = sum_calls(d, is_transfer), backward = sum_calls(d, goes_back);
	const struct cure cure = in_order(d, backward.members);
	const bool are_large = bytes_of(backward.members) >= LARGE_TRANSFER * backward.count;
	const int64_t least =
		are_large && min_transfers == NOT_SET ? USUAL_MIN_TRANSFERS : min_transfers;
	const bool are_enough = are_many(d, &cure, least, USUAL_MIN_TRANSFERS) &&
				backward.count > least_share * all.count;
	struct finding *const finding = are_enough ? add_io_finding(d, &cure, goes_back) : NULL;

	if (tc_having(all.members, "order", NULL).count == all.members.count)
		not_checked(d, "the traces have no offsets");
	else if (has_aggregates(d))
		not_checked(d, "for the I/O calls that the traces give only as totals");
	if (!finding)
		return;
	finding->headline = tc_phrase(
		"Transfers at random offsets take %s: %s, of %s each, start before the end of the one before.",
		part_of_run(d, finding->explains), calls_phrase(d, backward.members),
		tc_as_size(round(bytes_of(backward.members) / backward.count)));
	finding->advice =
		"Sort the requests by offset, or lay the data out in the order in which it is used.";

	/* The command lists one thread's calls on one file, with their offsets. */
	const struct tc_row *const file = costliest_file(d, backward.members);
	const struct tc_row *const row = file->name ? file : &backward;
	const char *const where =
		tc_phrase("%s and %s and (has size or has args.offset)", where_thread(row),
			  where_is("file", tc_text(row, "example")));

	add_text(finding, "file", file_name(d, file));
	finding->command =
		summary_command(d->job, where, "ts,name,args.offset", "size,dur", "--limit 30");
}

const struct rule random_io_rule = {
	.name = "random-io",
	.check = check,
	.options = { { "random-share", 0, TC_FRACTION, &least_share, "N%",
		       "of the transfers (20%)" } },
};
