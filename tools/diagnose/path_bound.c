/* The bound of last resort: the path's largest item, or else whatever the traces have most of. */
#include "rule.h"

static bool name_largest(struct diagnosis *d, struct finding *verdict, const char *kind,
			 const char *noun)
{
	const struct tc_rows rows = tc_having(tc_result(d->job, TC_FUNCTIONS), "kind", kind);
	const struct tc_row *const most = tc_longest(tc_group_families(rows, "name"));

	if (most->time <= 0)
		return false;
	verdict->headline =
		tc_phrase("Of the %ss, %s has the most time: %s, or %s of it all.", noun,
			  tc_as_name(tc_real_name(most, "name")), tc_as_time(most->time),
			  tc_as_percent(most->time / tc_sum(rows).time));
	verdict->advice = tc_phrase(
		"These %ss do not show what the end of the run waited for. For that, record each call with its thread, start and duration.",
		noun);
	return true;
}

static void name_most_frequent(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_rows rows = tc_weighed_by(tc_result(d->job, TC_FUNCTIONS), "count");
	const struct tc_row *const most = tc_longest(tc_group_names(rows));

	verdict->headline =
		"Nothing in these traces has a duration, so they cannot say where the time went.";
	if (most->weight > 1)
		verdict->headline =
			tc_phrase("%s The most frequent record is %s, with %s of %s.",
				  verdict->headline, tc_as_name(most->name),
				  tc_as_count(most->weight), tc_as_count(tc_sum(rows).weight));
	verdict->advice =
		"Record durations: with strace, by -f -ttt -T; with ftrace, by the tracer function_graph or the events sched_switch and sched_waking.";
}

bool path_bound(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_row *const item = tc_longest(tc_path_items(d->job));

	if (item->time <= 0) {
		if (!name_largest(d, verdict, "aggregate", "aggregated call") &&
		    !name_largest(d, verdict, "async", "interval"))
			name_most_frequent(d, verdict);
		return true;
	}
	verdict->headline =
		tc_phrase("The largest part of the run is %s: %s (%s).", tc_as_name(item->name),
			  tc_as_time(item->time), tc_as_percent(item->time / verdict->run));
	verdict->advice = "To see what the program does in that time, profile it with perf record "
			  "-g, or annotate its functions.";
	verdict->explains = item->time;
	return true;
}
