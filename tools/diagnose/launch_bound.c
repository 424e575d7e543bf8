/* An app's launch in which no item is a finding: the main thread's largest state. */
#include "launch.h"

bool launch_bound(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_series_list all = tc_launch_series(d->job);

	if (!all.count || all.at[0]->mean <= 0)
		return false;
	const struct tc_series *const series = all.at[0];
	const struct tc_row *const state =
		tc_longest(tc_group_names(tc_pick(series->mean_parts, tc_is_apps_time)));
	const bool is_mean = series->launches.count > 1;

	verdict->run = verdict->explains = series->mean;
	verdict->headline =
		tc_phrase("The %s %s %s%s.", tc_series_label(series), is_mean ? "take" : "takes",
			  tc_as_time(series->mean), is_mean ? " on average" : "");
	if (state->time <= unknown_time(series)) {
		verdict->headline = tc_phrase(
			"%s For %s of that, the trace does not show the main thread at work.",
			verdict->headline,
			tc_as_percent(1 -
				      tc_sum(tc_pick(series->mean_parts, tc_is_apps_time)).time /
					      series->mean));
		verdict->advice =
			"Record the atrace categories am and sched, from before the app starts.";
		return true;
	}
	verdict->headline =
		tc_phrase("%s The main thread %s for %s of that.", verdict->headline,
			  what_it_does(state->name), tc_as_percent(state->time / series->mean));
	verdict->advice =
		"Mark the app's start-up code with Trace.beginSection, or sample its stacks, to see what it does then.";
	return true;
}
