/* random-io: many transfers go back in their file, which defeats read-ahead and write-behind. */
#include "io.h"

static double least_share = 0.2;

static bool goes_back(const struct tc_row *row)
{
	return tc_is(tc_text(row, "order"), "backward");
}

static void check(struct diagnosis *d)
{
	if (!need_io_calls(d))
		return;
	const struct tc_row all = sum_calls(d, is_transfer), backward = sum_calls(d, goes_back);
	const bool are_many =
		backward.count > (double)min_transfers && backward.count > least_share * all.count;
	struct finding *const finding = are_many ? add_io_finding(d, goes_back) : NULL;

	if (tc_having(all.members, "order", NULL).count == all.members.count)
		not_checked(d, "the traces have no offsets");
	else if (has_aggregates(d))
		not_checked(d, "for the I/O calls that the traces give only as totals");
	if (!finding)
		return;
	finding->headline = tc_phrase(
		"%s of the %s (%s) start before the end of the previous one on their file, and take %s.",
		tc_as_count(backward.count), tc_counted(all.count, "transfer"),
		tc_as_percent(backward.count / all.count), tc_as_time(backward.time));
	finding->advice = io_advice(
		d,
		"Sort the requests by offset, or lay the data out in the order in which it is used. "
		"If the same bytes are read again, keep them in memory.");

	/* The command lists one thread's calls on one file, with their offsets. */
	const struct tc_row *const file = blame_file(d, finding);
	const struct tc_row *const row = file->name ? file : &backward;
	const char *const where =
		tc_phrase("%s and %s and (has size or has args.offset)", where_thread(row),
			  where_is("file", tc_text(row, "example")));

	finding->command =
		summary_command(d->job, where, "ts,name,args.offset", "size,dur", "--limit 30");
}

const struct rule random_io_rule = {
	.name = "random-io",
	.check = check,
	.options = { { "random-share", 0, TC_FRACTION, &least_share, "N%",
		       "of the transfers (20%)" } },
};
