/* random-io: many transfers go back in their file, which defeats read-ahead and write-behind. */
#include "io.h"

static bool goes_back(const struct diagnosis *d, const struct row *row)
{
	(void)d;
	return is(row->order, "backward");
}

static bool has_order(const struct diagnosis *d, const struct row *row)
{
	(void)d;
	return row->order;
}

/* One thread's calls on one file, in order of time, with their offsets. */
static const char *list_offsets(const struct diagnosis *d, struct calls backward)
{
	const struct row *const row =
		backward.file.key ? backward.file.longest : backward.name.longest;
	const char *const where =
		format("%s and %s and (has size or has args.offset)", row ? row->thread : "has op",
		       where_is("file", row ? row->example : NULL));

	return summary_command(d, where, "ts,name,args.offset", "size,dur", "--limit 30");
}

void check_random_io(struct diagnosis *d)
{
	if (!need_evidence(d) || !need_io_calls(d))
		return;
	const struct calls all = sum_calls(d, is_transfer), backward = sum_calls(d, goes_back);

	if (sum_calls(d, has_order).count == 0)
		not_checked(d, "the traces have no offsets");
	if (backward.count <= (double)d->limits.min_transfers ||
	    backward.count <= d->limits.random_share * all.count)
		return;
	struct finding *const finding = add_io_finding(d, goes_back, backward);

	if (!finding)
		return;
	finding->headline = format(
		"%s of the %s (%s) start before the end of the previous one on their file, and take %s.",
		as_count(backward.count), counted(all.count, "transfer"),
		as_percent(backward.count / all.count), as_time(backward.time));
	finding->advice =
		"Sort the requests by offset, or lay the data out in the order in which it is used. "
		"If the same bytes are read again, keep them in memory.";
	finding->command = list_offsets(d, backward);
}
