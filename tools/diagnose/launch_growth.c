/* The part of the rule regression that says which part of an app's launch has grown. */
#include "launch.h"

#include <math.h>

#define USUAL_SPREAD 0.75 /* the baseline's launches up to this quantile are usual */

/* The slice in which a thread waits for a lock. The evidence leaves it out of its stacks. */
#define CONTENTION "Lock contention on a monitor lock (owner tid: #)"

static const struct rule growth_rule = { .name = "regression", .comes_first = true };

static double launch_time_at(const struct tc_series *series, double quantile)
{
	struct tc_rows times = { 0 };

	TC_FOR_EACH (launch, series->launches)
		tc_add_copy(&times, (struct tc_row){ .time = launch->time });
	return tc_quantile(times, quantile);
}

/*
 * One slow launch among many may be chance. So the median must have grown as well as the mean, and
 * must be above what the baseline's launches usually took.
 */
static bool has_grown(const struct tc_series *now, const struct tc_series *old, double least)
{
	const double median = launch_time_at(now, 0.5);

	return now->mean - old->mean >= least && median - launch_time_at(old, 0.5) >= least &&
	       median > launch_time_at(old, USUAL_SPREAD);
}

static const char *stored_table(const char *folder, const char *where, const char *key)
{
	return tc_phrase(
		"tc-where --quiet %s %s | tc-groupby --keys of,launch,%s --values time --stats sum | tc-table",
		tc_shell_word(where), result_word(folder, TC_EVIDENCE), key);
}

/* The baseline's traces may have been recorded over, so the command reads the results. */
static struct finding *add_growth(struct diagnosis *d, const struct tc_series *now,
				  const struct tc_series *old, double growth, const char *where,
				  const char *key)
{
	const bool is_mean = now->launches.count > 1 || old->launches.count > 1;
	struct finding *const finding =
		add_finding(d, growth,
			    (struct clock){ old->mean,
					    .name = is_mean ? "the baseline's mean launch" :
							      "the baseline's launch",
					    .run = now->mean },
			    growth);

	if (!finding)
		return NULL;
	finding->rule = &growth_rule;
	finding->headline = tc_phrase("The %s grew from %s to %s%s.", tc_series_label(now),
				      tc_as_time(old->mean), tc_as_time(now->mean),
				      is_mean ? " on average" : "");
	where = tc_phrase("%s and %s", where_series(now), where);
	finding->command = tc_phrase("%s && %s", stored_table(d->baseline->folder, where, key),
				     stored_table(d->shown_as, where, key));
	return finding;
}

/* Claims the slices' self time, so that its growth is not reported as a second regression. */
static void claim_slices(struct finding *finding, const struct item *item)
{
	const double scale = (double)item->series->launches.count * finding->cost / item->time;

	TC_FOR_EACH (part, item->parts) {
		const struct tc_texts slices = slices_of(part);
		const struct tc_row claim = { .time = scale * part->time };

		if (slices.count)
			tc_add_copy(&finding->covers, claim)->name =
				tc_family_of(slices.at[slices.count - 1]);
		if (tc_is(item->state, "lock"))
			tc_add_copy(&finding->covers, claim)->name = tc_phrase(CONTENTION);
	}
}

static struct finding *report(struct diagnosis *d, const struct item *item)
{
	struct finding *const finding =
		add_growth(d, item->series, item->old, item->growth,
			   tc_phrase("(kind == \"launch\" or %s)", where_item(item)), "kind");

	if (!finding)
		return NULL;
	add_detail(finding,
		   tc_phrase("The main thread %s %s for %s, %s.", what_it_does(item->state),
			     where_it_is(item), tc_as_time(item->time),
			     item->before > 0 ? tc_phrase("up from %s", tc_as_time(item->before)) :
						"which is new"));
	claim_slices(finding, item);
	return finding;
}

/* For growth that no item explains: it is scattered, not the app's doing, or not in the trace. */
static void report_whole(struct diagnosis *d, const struct tc_series *now,
			 const struct tc_series *old)
{
	struct finding *const finding =
		add_growth(d, now, old, now->mean - old->mean, "kind == \"launch-part\"", "name");
	const struct tc_row *const most = tc_longest(changes_by_state(now, old));

	if (!finding)
		return;
	name_series(finding, now);
	add_detail(
		finding,
		tc_phrase(
			"No slice of the main thread is known to account for that. The time in which it %s grew most, by %s.",
			what_it_does(most->name), tc_as_time(most->time)));
	finding->advice =
		"Check that both runs were recorded alike and on a quiet device. Then compare what system_server and the app's other threads do during the launch.";
}

/*
 * If the baseline's trace has more unknown time, the item may have been hidden in it. So that time
 * is taken off the item's growth.
 */
static void add_grown_items(struct items *items, const struct tc_series *now,
			    const struct tc_series *old, double least, double least_growth)
{
	const double doubt = fmax(unknown_time(old) - unknown_time(now), 0);

	TC_FOR_EACH (item, find_items(now, old, least))
		if (item->growth - doubt >= fmax(least, least_growth * item->before))
			TC_APPEND(items, item);
}

static const struct tc_series *series_with(struct tc_series_list all, const char *key)
{
	TC_FOR_EACH (series, all)
		if (series->key == key)
			return series;
	return NULL;
}

void compare_launches(struct diagnosis *d, double least_growth)
{
	const struct tc_series_list before = tc_launch_series(d->baseline);
	struct items items = { 0 };

	TC_FOR_EACH (now, tc_launch_series(d->job)) {
		const struct tc_series *const old = series_with(before, now->key);
		const size_t known = items.count;

		if (!old || !has_grown(now, old, least_item(d, old)))
			continue;
		add_grown_items(&items, now, old, least_item(d, old), least_growth);
		if (items.count == known && has_grown(now, old, least_growth * old->mean))
			report_whole(d, now, old);
	}
	report_items(d, items, report);
	forget_stacks();
}
