/* slow-target: with a file for each rank, those on one storage target take far longer. */
#include "io.h"

#include <math.h>

/* A slow target takes this many times the median's time, both for a byte and for a file. */
#define TIMES_SLOWER 2
#define FEWEST_TARGETS 4
/* One slow file may as well be the fault of its rank. */
#define FEWEST_FILES 2

static struct tc_rows time_for_each(struct tc_rows targets, const char *unit)
{
	struct tc_rows rates = { 0 };

	TC_FOR_EACH (target, targets)
		tc_add_copy(&rates, *target)->time /= fmax(tc_number(target, unit), 1);
	return rates;
}

static void check(struct diagnosis *d)
{
	if (!need_counters(d))
		return;
	const struct tc_rows targets = tc_evidence(d->job, "storage-target");
	const double usual_byte = tc_quantile(time_for_each(targets, "bytes"), 0.5);
	const double usual_file = tc_quantile(time_for_each(targets, "count"), 0.5);
	struct tc_rows slow = { 0 };
	double longest_elsewhere = 0;

	if (targets.count < FEWEST_TARGETS) {
		does_not_apply(d, "too few storage targets have files of one rank and one stripe");
		return;
	}
	if (tc_counted_runs(d->job).count > 1) {
		not_checked(d, "it needs one log at a time");
		return;
	}
	TC_FOR_EACH (target, targets)
		if (target->count >= FEWEST_FILES &&
		    target->time > TIMES_SLOWER * usual_byte * tc_number(target, "bytes") &&
		    target->time > TIMES_SLOWER * usual_file * target->count)
			TC_APPEND(&slow, target);
		else
			longest_elsewhere = fmax(longest_elsewhere, tc_number(target, "longest"));
	const struct tc_row *const worst = tc_longest(tc_weighed_by(slow, "longest"));
	const struct tc_rows calls = tc_pick(
		calls_on(d, tc_family_of(tc_text(worst, "example")), NULL).members, is_transfer);
	const double waited = fmin(worst->time, time_on_path(d, calls));
	struct finding *const finding =
		add_finding(d, tc_sum(slow).time, clock_of(d, slow), waited - longest_elsewhere);

	if (!finding)
		return;
	finding->explains = waited;
	finding->headline = tc_phrase(
		"Storage target (OST) %s is slow: its %s take %s each, against %s on the median target. The slowest, %s, takes %s.",
		tc_as_name(tc_text(worst, "target")), tc_counted(worst->count, "file"),
		tc_as_time(tc_number(worst, "time") / worst->count), tc_as_time(usual_file),
		short_path(tc_text(worst, "example")), part_of_run(d, waited));
	if (slow.count > 1)
		add_detail(
			finding,
			tc_phrase(
				"%zu of the %zu targets are slow, and the gain is for all of them.",
				slow.count, targets.count));
	finding->advice =
		"Tell the file system's administrators, since the target may be failing, full or busy with another job. Until then, keep files off it with lfs setstripe -o.";
	add_id(finding, "target", tc_text(worst, "target"));
	finding->command = summary_command(d->job, "has rank", "rank,file", "dur,size",
					   "--sort dur_sum --limit 20");
}

const struct rule slow_target_rule = { .name = "slow-target", .check = check };
