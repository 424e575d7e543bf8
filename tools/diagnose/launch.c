/* launch: an app's main thread spends much of a launch in one state within one slice. */
#include "launch.h"

#include <math.h>

#define MOST_MENTIONED 4

static int64_t most_findings = 8;

const char *as_io_waits(const char *comm)
{
	return tc_phrase("the I/O waits of %s", tc_as_name(tc_family_of(comm)));
}

const char *as_late_frames(const struct tc_row *frames)
{
	return tc_phrase("the frames of %p that are %s", (void *)frames->process,
			 tc_as_name(tc_text(frames, "cause")));
}

/* A kept string that no other item of the job has. */
static const char *key_of(const struct item *item)
{
	return tc_phrase("%s %s %s", item->series->key, item->state,
			 item->family ? item->family : "");
}

/* Lists the I/O waits and late frames within the item, so that findings of those fold into this. */
static void claim_time(struct finding *finding, const struct item *item)
{
	const double scale = (double)item->series->launches.count * finding->cost / item->time;
	struct tc_index claims = { 0 };

	TC_FOR_EACH (wait, waits_of(item)) {
		if (tc_is(item->state, "io"))
			tc_file(&claims, as_io_waits(tc_text(wait, "comm")), NULL, wait);
		if (tc_is(tc_text(wait, "holder_state"), "io"))
			tc_file(&claims, as_io_waits(tc_text(wait, "holder")), NULL, wait);
	}
	TC_FOR_EACH (part, item->parts)
		if (tc_text(part, "cause"))
			tc_file(&claims, as_late_frames(part), NULL, part);
	TC_FOR_EACH (claim, claims.sums)
		tc_add_copy(&finding->covers, *claim)->time *= scale;
	tc_add_copy(&finding->functions, (struct tc_row){ key_of(item), .time = finding->cost });
}

void name_series(struct finding *finding, const struct tc_series *series)
{
	add_text(finding, "process", series->package);
	add_text(finding, "type", series->type);
	add_id(finding, "launches", tc_phrase("%zu", series->launches.count));
}

double unknown_time(const struct tc_series *series)
{
	const struct tc_row *const unknown =
		tc_named(tc_group_names(series->mean_parts), tc_phrase("unknown"));

	return unknown ? unknown->time : 0;
}

/* For an item without a slice of its own, blames the outermost slice with most of its time. */
static const char *slice_to_blame(const struct item *item)
{
	struct tc_index roots = { 0 };

	if (item->family)
		return slice_name(item);
	TC_FOR_EACH (part, item->parts)
		tc_file(&roots, slices_of(part).count ? slices_of(part).at[0] : NULL, NULL, part);
	return tc_longest(roots.sums)->name;
}

static void mention(struct finding *finding, struct items items)
{
	struct tc_texts phrases = { 0 };

	TC_FOR_EACH (item, items)
		if (phrases.count < MOST_MENTIONED)
			TC_APPEND(&phrases, tc_phrase("%s %s (%s)", tc_as_name(item->state),
						      where_it_is(item), tc_as_time(item->time)));
	if (items.count > MOST_MENTIONED)
		TC_APPEND(&phrases, tc_phrase("and %zu more", items.count - MOST_MENTIONED));
	if (items.count)
		add_detail(finding,
			   tc_phrase("Smaller items of this launch: %s.", tc_join(phrases, ", ")));
}

void blame_item(struct finding *finding, const struct item *item)
{
	name_series(finding, item->series);
	add_text(finding, "cause", item->state);
	add_text(finding, "because", slice_to_blame(item));
	explain_item(finding, item);
	claim_time(finding, item);
}

static struct finding *report(struct diagnosis *d, const struct item *item)
{
	const struct tc_series *const series = item->series;
	const bool is_mean = series->launches.count > 1;
	struct finding *const finding = add_finding(
		d, item->time,
		(struct clock){ series->mean, .name = is_mean ? "the mean launch" : "the launch",
				.run = series->mean },
		item->time);

	if (!finding)
		return NULL;
	finding->headline = tc_phrase(
		"The %s %s %s%s. For %s of that, the main thread %s %s.", tc_series_label(series),
		is_mean ? "take" : "takes", tc_as_time(series->mean), is_mean ? " on average" : "",
		tc_as_time(item->time), what_it_does(item->state), where_it_is(item));
	finding->command = item_command(d, item);
	blame_item(finding, item);
	return finding;
}

static void say_what_is_unknown(struct finding *finding, const struct tc_series *series,
				double least)
{
	const double share = unknown_time(series) / series->mean;

	if (share > 0 && share >= least)
		add_detail(
			finding,
			tc_phrase(
				"The trace does not show what the thread does for %s of the launch.",
				tc_as_percent(share)));
}

static int by_time(const void *left, const void *right)
{
	const struct item *const a = *(void *const *)left, *const b = *(void *const *)right;

	return a->time != b->time ? TC_ORDER(b->time, a->time) : strcmp(key_of(a), key_of(b));
}

/* What became of one series' items. */
struct outcome {
	const struct tc_series *series;
	struct finding *first; /* its largest finding, or NULL */
	struct items unreported;
};

/* Each series gets its largest item reported before any gets a second. */
static void report_items(struct diagnosis *d, struct items items)
{
	const size_t most = (size_t)TC_MAX(most_findings, 1);
	TC_MAP(struct outcome) outcomes = { 0 };
	struct findings firsts = { 0 };

	TC_SORT(items, by_time);
	TC_FOR_EACH (item, items)
		TC_MAP_AT(&outcomes, tc_str_of(item->series->key))->series = item->series;
	const size_t series_count = outcomes.keys.count;
	size_t spare = most - TC_MIN(series_count, most);

	TC_FOR_EACH (item, items) {
		struct outcome *const outcome = TC_MAP_AT(&outcomes, tc_str_of(item->series->key));
		const bool has_room = outcome->first ? spare > 0 : firsts.count < most;
		struct finding *const finding = has_room ? report(d, item) : NULL;

		if (!finding) {
			TC_APPEND(&outcome->unreported, item);
		} else if (outcome->first) {
			spare--;
		} else {
			outcome->first = finding;
			TC_APPEND(&firsts, finding);
		}
	}
	TC_MAP_FOR (outcome, &outcomes) {
		if (!outcome->first)
			continue;
		say_what_is_unknown(outcome->first, outcome->series, d->min_share);
		mention(outcome->first, outcome->unreported);
	}
	TC_MAP_FREE(&outcomes);
	if (series_count > most && firsts.count)
		add_detail(
			firsts.at[0],
			tc_phrase(
				"Launches of other apps or types have findings too: see tc-diagnose --launch-findings %zu.",
				items.count));
}

double least_item(const struct diagnosis *d, const struct tc_series *series)
{
	return fmax(d->min_share * series->mean, (double)d->min_cost / 1000);
}

static void check(struct diagnosis *d)
{
	const struct tc_series_list all = tc_launch_series(d->job);
	struct items items = { 0 };
	bool is_shown = false;

	TC_FOR_EACH (series, all) {
		is_shown |= tc_pick(series->mean_parts, tc_is_apps_time).count > 0;
		TC_FOR_EACH (item, find_items(series, least_item(d, series)))
			TC_APPEND(&items, item);
	}
	if (!all.count)
		does_not_apply(d, "the traces have no app launches");
	else if (!is_shown)
		not_checked(
			d,
			"the traces do not show the app's main thread; record the atrace categories am and sched");
	report_items(d, items);
	forget_stacks();
}

const struct rule launch_rule = {
	.name = "launch",
	.check = check,
	.options = { { "launch-findings", 0, TC_INTEGER, &most_findings, "N",
		       "the most findings about launches (8)" } },
	.comes_first = true,
};
