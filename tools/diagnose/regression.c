/* regression: a function's self time has grown since the baseline. */
#include "rule.h"

/* Gives the job's traced time. */
static double sum_functions(const struct job *job, struct tally *functions)
{
	double traced = 0;

	FOR_ROWS (row, job->rows[JOB_FUNCTION]) {
		tally_row(functions, row->name, row);
		traced += row->time;
	}
	return traced;
}

static void explain(struct finding *finding, struct total old, struct total new)
{
	const char *const name = as_name(shown_name(new));

	if (old.count == 0) {
		add_text(finding, "cause", "new");
		finding->headline = format("%s is new, and takes %s in %s.", name,
					   as_time(new.time), counted(new.count, "call"));
		finding->advice = "Find the change that brought it in, unless it was only renamed.";
		return;
	}
	const double old_mean = old.time / old.count, new_mean = new.time / TC_MAX(new.count, 1);
	/* Whichever grew by the larger factor. */
	const bool is_more = new.count *old_mean > new_mean *old.count;

	add_text(finding, "cause", is_more ? "more calls" : "slower calls");
	finding->headline = format("%s grew from %s to %s, by %s calls.", name, as_time(old.time),
				   as_time(new.time), is_more ? "more" : "slower");
	finding->detail = format("It had %s of %s, and has %s of %s.", counted(old.count, "call"),
				 as_time(old_mean), as_count(new.count), as_time(new_mean));
	finding->advice =
		is_more ?
			"Look at its callers, and at the size of the input and of the job." :
			"Look at changes to the function, to how much each call handles, and to the machine or its storage.";
}

void check_regression(struct diagnosis *d)
{
	struct tally before = { 0 }, after = { 0 };

	if (!d->baseline.folder) {
		not_checked(d, "there is no baseline");
		return;
	}
	const double old_traced = sum_functions(&d->baseline, &before);
	const double new_traced = sum_functions(&d->job, &after);

	if (old_traced == 0 || new_traced == 0)
		not_checked(d,
			    "one of the runs has no spans; tc-diff compares profiles and totals");
	for (size_t i = 0; i < after.count; i++) {
		struct total new = after.at[i];
		const struct total old = find_total(&before, new.key);
		struct finding *const finding =
			new.time >= old.time *(1 + d->limits.growth) ?
				add_finding(d, new.time - old.time, old_traced) :
				NULL;

		if (!finding)
			continue;
		new.several |= old.several ||
			       (old.longest && old.longest->example != new.longest->example);
		add_text(finding, "name", shown_name(new));
		explain(finding, old, new);
		finding->detail = format("%s%sAll traced time went from %s to %s.", finding->detail,
					 *finding->detail ? " " : "", as_time(old_traced),
					 as_time(new_traced));
		total_of(&finding->functions, new.key)->time = finding->cost;
		finding->command = format(
			"tc-where %s %s %s | tc-table --fields name,count,self_time_sum,self_time_mean",
			shell_word(format("has self_time_sum and %s", where_named("name", new))),
			result_path(&d->baseline, "functions"), result_path(&d->job, "functions"));
	}
	free_tally(&before);
	free_tally(&after);
}
