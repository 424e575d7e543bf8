/* one-stripe: a large shared file lies on one storage target, for which all its ranks queue. */
#include "shared_files.h"

/* More stripes are taken to be this many times as fast. They often do better. */
#define SPEED_UP 4
/* A smaller file, or smaller calls, would not keep one target busy. */
#define LARGE_FILE (256 << 20)
#define LARGE_CALL (256 << 10)

/* Under collectives one stripe means one aggregator, so one busy rank is no reason to doubt it. */
static double saving(struct diagnosis *d, const struct tc_row *file)
{
	(void)d;
	if (tc_number(file, "stripes") != 1 || tc_number(file, "moved") < LARGE_FILE ||
	    tc_number(file, is_collective(file) ? "ranks" : "busy_ranks") < SEVERAL_RANKS ||
	    tc_number(file, "moved") <
		    LARGE_CALL * (tc_number(file, "reads") + tc_number(file, "writes")))
		return 0;
	return transfer_time(file) * (1 - 1. / SPEED_UP);
}

static void check(struct diagnosis *d)
{
	const struct tc_row *file;
	struct finding *const finding = add_shared_finding(d, saving, &file);

	if (!finding)
		return;
	finding->headline = tc_phrase(
		"Queuing for one storage target (OST) takes %s: %s share %s, which has one stripe, and move %s.",
		part_of_run(d, finding->explains), tc_counted(tc_number(file, "ranks"), "rank"),
		shared_name(file), tc_as_size(tc_number(file, "moved")));
	finding->advice =
		"Stripe the file over more targets: run lfs setstripe -c 16 on its folder before it is created, or set MPI-IO's hint striping_factor.";
}

const struct rule one_stripe_rule = { .name = "one-stripe", .check = check };
