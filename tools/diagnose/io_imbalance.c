/* io-imbalance: one rank moves far more than its part of the bytes, while the others wait. */
#include "shared_files.h"

/* The slowest rank must move this many times the mean. Otherwise it is only unlucky. */
#define LEAST_EXCESS 2

#define ADVICE                                                                                     \
	"Share the reading and writing out evenly among the ranks, or overlap it with the computing."

static double times_the_mean(const struct tc_row *facts)
{
	const double bytes = tc_number(facts, "moved");

	return bytes > 0 ? tc_number(facts, "slowest_bytes") * tc_number(facts, "ranks") / bytes :
			   0;
}

/* Collectives leave the transfers to a few aggregators on purpose. */
static double saving(struct diagnosis *d, const struct tc_row *facts)
{
	(void)d;
	if (tc_number(facts, "collective") > 0 || times_the_mean(facts) < LEAST_EXCESS)
		return 0;
	return transfer_time(facts) - tc_number(facts, "mean_time");
}

static void describe(struct diagnosis *d, struct finding *finding, const struct tc_row *facts,
		     const char *place)
{
	const char *const rank = tc_text(facts, "slowest_rank");

	finding->headline = tc_phrase(
		"Of %s, rank %s moves %s of the bytes of %s. That takes it %s, against %s for the mean rank.",
		tc_counted(tc_number(facts, "ranks"), "rank"), tc_as_name(rank),
		tc_as_percent(times_the_mean(facts) / tc_number(facts, "ranks")), place,
		part_of_run(d, transfer_time(facts)), tc_as_time(tc_number(facts, "mean_time")));
	finding->advice = ADVICE;
	add_id(finding, "rank", rank);
}

static void check_own_files(struct diagnosis *d)
{
	const struct tc_row *const own = tc_longest(tc_evidence(d->job, "own-files"));
	const struct tc_row *const facts = tc_object(own, "facts");
	struct finding *const finding =
		add_finding(d, transfer_time(facts), clock_of(d, only(own)), saving(d, facts));

	if (!finding)
		return;
	describe(d, finding, facts, "the files that are not shared");
	finding->explains = transfer_time(facts);
	finding->command = summary_command(d->job, "has rank", "rank", "dur,size",
					   "--sort dur_sum --limit 20");
}

static void check(struct diagnosis *d)
{
	const struct tc_row *file;
	struct finding *const finding = add_shared_finding(d, saving, &file);

	if (finding)
		describe(d, finding, file, shared_name(file));
	if (tc_evidence(d->job, "own-files").count)
		check_own_files(d);
}

const struct rule io_imbalance_rule = { .name = "io-imbalance", .check = check };
