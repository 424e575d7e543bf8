/* The bound of last resort: the path's largest item, whatever it is. */
#include "rule.h"

bool path_bound(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_row *const item = tc_longest(tc_path_items(d->job));

	if (item->time <= 0) {
		verdict->headline = "Nothing in these traces has a duration, so they cannot say "
				    "where the time went.";
		verdict->advice = "Record the calls with their times, as strace -f -ttt -T does.";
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
