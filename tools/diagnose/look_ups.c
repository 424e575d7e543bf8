/* look-ups: a program searches a path for its files, and most of the places do not have them. */
#include "io.h"

#include <math.h>

#define USUAL_MIN_LOOK_UPS 1000

static int64_t min_look_ups = NOT_SET;

/* The computing between two such calls has their error too, but no cat. So has a poll's sleep. */
static bool finds_no_file(const struct tc_row *row)
{
	return !tc_is(tc_text(row, "state"), "sleep") && !tc_is(tc_text(row, "state"), "timeout") &&
	       (tc_text(row, "file") || !tc_text(row, "cat")) &&
	       (tc_is(tc_text(row, "error"), "ENOENT") || tc_is(tc_text(row, "error"), "ENOTDIR"));
}

static bool is_of_one_file(const struct tc_row *directory)
{
	return tc_group(directory->members, "example").count == 1 &&
	       !tc_json(directory, "several").size;
}

static void check(struct diagnosis *d)
{
	const struct tc_row all = tc_sum(tc_evidence(d->job, "missing"));
	const struct clock clock = clock_of(d, tc_evidence(d->job, "process-missing"));
	const struct tc_rows on_path = tc_pick(tc_path_work(d->job), finds_no_file);
	const double gain = tc_evidence(d->job, "path").count ? tc_path_gain(d->job, on_path) :
								even_gain(d, all.time, clock);
	const struct cure cure = { .calls = all.members,
				   .saved = only(tc_copy((struct tc_row){ .time = gain })) };
	struct finding *const finding = are_many(d, &cure, min_look_ups, USUAL_MIN_LOOK_UPS) ?
						add_finding(d, all.time, clock, gain) :
						NULL;

	if (all.count == 0)
		does_not_apply(d, "the traces have no calls that fail for want of a file");
	if (!finding)
		return;
	const struct tc_rows directories = tc_group(all.members, "directory");
	const struct tc_row *const worst = tc_longest(directories);
	const bool is_polled = is_of_one_file(worst) && 2 * worst->count > all.count;

	add_text(finding, "directory", worst->name);
	finding->functions = tc_group_families(all.members, "name");
	finding->headline = tc_phrase(
		"%s that find no file take %s: %s tries %s, such as for %s.",
		tc_counted(all.count, "look-up"), part_of_run(d, fmax(gain, tc_sum(on_path).time)),
		tc_as_name(tc_longest(tc_group_names(all.members))->name),
		directories.count > 1 ?
			tc_phrase("%s directories", tc_as_count((double)directories.count)) :
			"one directory",
		short_path(tc_text(worst, "example")));
	add_detail(finding, tc_phrase("The most goes to %s: %s in %s%s.", tc_as_name(worst->name),
				      tc_as_time(worst->time), tc_counted(worst->count, "call"),
				      is_polled ? ", all for that file" : ""));
	finding->advice =
		is_polled ?
			"The same missing file is asked for again and again. Create it, or remember that it is not there." :
			"Shorten the search path (PATH, LD_LIBRARY_PATH, PYTHONPATH, -I), and put the directories that have the files first.";
	finding->command = summary_command(d->job, "error in (\"ENOENT\", \"ENOTDIR\")",
					   "file:dir,name", "dur", "--sort dur_sum --limit 20");
}

const struct rule look_ups_rule = {
	.name = "look-ups",
	.check = check,
	.options = { { "min-look-ups", 0, TC_INTEGER, &min_look_ups, "N",
		       "look-ups needs more than this (1000)" } },
};
