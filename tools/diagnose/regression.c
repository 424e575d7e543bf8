/* regression: a function's self time has grown since the baseline. */
#include "gpu.h"
#include "launch.h"

static double least_growth = 0.1;

static void explain(struct finding *finding, const char *name, struct tc_row old, struct tc_row now)
{
	if (old.count == 0) {
		add_text(finding, "cause", "new");
		finding->headline = tc_phrase("%s is new, and takes %s in %s.", name,
					      tc_as_time(now.time), tc_counted(now.count, "call"));
		finding->advice = "Find the change that brought it in, unless it was only renamed.";
		return;
	}
	const double old_mean = old.time / old.count, new_mean = now.time / TC_MAX(now.count, 1);
	/* Whichever grew by the larger factor. */
	const bool is_more = old_mean * now.count > new_mean * old.count;

	add_text(finding, "cause", is_more ? "more calls" : "slower calls");
	finding->headline =
		tc_phrase("%s grew from %s to %s, by %s calls.", name, tc_as_time(old.time),
			  tc_as_time(now.time), is_more ? "more" : "slower");
	add_detail(finding,
		   tc_phrase("It had %s of %s, and has %s of %s.", tc_counted(old.count, "call"),
			     tc_as_time(old_mean), tc_as_count(now.count), tc_as_time(new_mean)));
	finding->advice =
		is_more ?
			"Look at its callers, and at the size of the input and of the job." :
			"Look at changes to the function, to how much each call handles, and to the machine or its storage.";
}

static void check(struct diagnosis *d)
{
	if (!d->baseline) {
		does_not_apply(d, "there is no baseline");
		return;
	}
	const struct tc_row before = tc_sum(tc_spans(d->baseline, TC_FUNCTIONS));
	const struct tc_row after = tc_sum(tc_spans(d->job, TC_FUNCTIONS));
	const struct clock clock = { d->baseline->wall, .name = tc_phrase("the baseline's %s",
									  d->baseline->wall_name) };
	const struct clock own_clock = { .wall = d->job->wall };
	struct tc_index old_rows = { 0 };

	compare_launches(d, least_growth);
	if (compare_gpus(d, least_growth))
		return;
	if (before.time == 0 || after.time == 0)
		not_checked(d,
			    "one of the runs has no spans; tc-diff compares profiles and totals");
	TC_FOR_EACH (row, before.members)
		tc_file(&old_rows, tc_family_of(row->name), NULL, row);
	TC_FOR_EACH (now, tc_group_families(after.members, "name")) {
		const struct tc_row old = *tc_find(&old_rows, now->name, NULL);
		const bool has_grown = now->time >= (1 + least_growth) * old.time;
		struct finding *const finding =
			has_grown ? add_finding(d, now->time - old.time, clock,
						even_gain(d, now->time - old.time, own_clock)) :
				    NULL;

		if (!finding)
			continue;
		tc_file(&old_rows, now->name, NULL,
			now); /* to be named by the calls of both runs */
		const char *const name = tc_real_name(tc_find(&old_rows, now->name, NULL), "name");

		add_text(finding, "name", name);
		explain(finding, tc_as_name(name), old, *now);
		add_detail(finding, tc_phrase("All traced time went from %s to %s.",
					      tc_as_time(before.time), tc_as_time(after.time)));
		tc_add_copy(&finding->functions, *now)->time = finding->cost;
		finding->command = tc_phrase(
			"tc-where %s %s %s | tc-table --fields name,count,self_time_sum,self_time_mean",
			tc_shell_word(
				tc_phrase("has self_time_sum and %s", where_like("name", name))),
			result_word(d->baseline->folder, TC_FUNCTIONS),
			result_word(d->shown_as, TC_FUNCTIONS));
	}
}

const struct rule regression_rule = {
	.name = "regression",
	.check = check,
	.options = { { "growth", 0, TC_FRACTION, &least_growth, "N%",
		       "of a function, for a regression (10%)" } },
	.does_without_evidence = true,
};
