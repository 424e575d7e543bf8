/* look-ups: a program searches a path for its files, and most of the places do not have them. */
#include "io.h"

static int64_t min_look_ups = 1000;

static bool is_of_one_file(const struct tc_row *directory)
{
	return tc_group(directory->members, "example").count == 1 &&
	       !tc_json(directory, "several").size;
}

static void check(struct diagnosis *d)
{
	const struct tc_row all = tc_sum(tc_evidence(d->job, "missing"));
	const struct clock clock = clock_of(d, tc_evidence(d->job, "process-missing"));
	struct finding *const finding =
		all.count > (double)min_look_ups ?
			add_finding(d, all.time, clock, even_gain(d, all.time, clock)) :
			NULL;

	if (all.count == 0)
		does_not_apply(d, "the traces have no calls that fail for want of a file");
	if (!finding)
		return;
	const struct tc_rows directories = tc_group(all.members, "directory");
	const struct tc_row *const worst = tc_longest(directories);
	const bool is_polled = is_of_one_file(worst);

	add_text(finding, "directory", worst->name);
	finding->functions = tc_group_families(all.members, "name");
	finding->headline = tc_phrase("%s find no file, and take %s.",
				      tc_counted(all.count, "look-up"), tc_as_time(all.time));
	add_detail(finding, tc_phrase("The most goes to %s: %s in %s%s.", tc_as_name(worst->name),
				      tc_as_time(worst->time), tc_counted(worst->count, "call"),
				      tc_phrase(is_polled ? ", all for %s" : ", such as for %s",
						tc_as_name(tc_text(worst, "example")))));
	finding->advice = io_advice(
		d,
		is_polled ?
			"The same missing file is asked for again and again. Create it, or remember that it is not there." :
			"Shorten the search path (PATH, LD_LIBRARY_PATH, PYTHONPATH, -I), and put the directories that have the files first.");
	finding->command = summary_command(d->job, "error in (\"ENOENT\", \"ENOTDIR\")",
					   "file:dir,name", "dur", "--sort dur_sum --limit 20");
}

const struct rule look_ups_rule = {
	.name = "look-ups",
	.check = check,
	.options = { { "min-look-ups", 0, TC_INTEGER, &min_look_ups, "N",
		       "look-ups needs more than this (1000)" } },
};
