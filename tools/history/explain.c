#include "explain.h"

#include "diagnose/lib/changes.h"

#define MOST_CAUSES 5
#define LEAST_CAUSE 0.1 /* of the run's growth */

/* Items that add up to the runs' mean path. */
static struct tc_rows mean_path(struct tc_rows runs)
{
	struct tc_rows items = { 0 };

	TC_FOR_EACH (run, runs)
		TC_FOR_EACH (item, run->members) {
			struct tc_row *const share = tc_add_copy(&items, *item);

			share->time /= (double)runs.count;
			share->count /= (double)runs.count;
		}
	return items;
}

static void put_causes(struct tc_buf *out, struct tc_changes changes, double growth)
{
	size_t shown = 0;

	TC_FOR_EACH (change, changes) {
		if (tc_is_symptom(change) || change->growth < LEAST_CAUSE * growth ||
		    shown++ >= MOST_CAUSES)
			continue;
		tc_putf(out, "%s%11s  ", shown == 1 ? "On the critical path:\n" : "",
			tc_phrase("+%s", tc_as_time(change->growth)));
		tc_put_printable(out, tc_str_of(tc_change_phrase(change)));
		TC_PUT(out, "\n");
	}
}

void explain(struct tc_buf *out, const struct tc_row *run, struct tc_rows level,
	     const char *level_name, struct margin margin)
{
	const struct tc_rows timed = tc_pick(level, is_whole_and_timed);
	const double before = median_time(timed);

	tc_putf(out, "The run took %s, which is %s more than %s %s.\n", tc_as_time(run->time),
		tc_as_percent(run->time / before - 1), level_name, tc_as_time(before));
	if (margin.noise < 0)
		TC_PUT(out, "There are too few runs yet to know how much they vary.\n");
	else
		tc_putf(out, "Runs vary by about %s.\n", tc_as_percent(margin.noise));
	put_causes(out, tc_changes(mean_path(timed), run->members), run->time - before);
}
