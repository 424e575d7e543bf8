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

/* What other rules see of the item, so that their findings are folded into its own. */
static void claim_time(struct finding *finding, const struct tc_row *row)
{
	const struct item *const item = row->owner;
	const double scale = (double)item->series->parts.count * row->time / item->time;
	struct tc_index claims = { 0 };

	TC_FOR_ROWS (wait, waits_of(item)) {
		if (tc_is(item->state, "io"))
			tc_file(&claims, as_io_waits(tc_text(wait, "comm")), NULL, wait);
		if (tc_is(tc_text(wait, "holder_state"), "io"))
			tc_file(&claims, as_io_waits(tc_text(wait, "holder")), NULL, wait);
	}
	TC_FOR_ROWS (part, item->parts)
		if (tc_text(part, "cause"))
			tc_file(&claims, as_late_frames(part), NULL, part);
	TC_FOR_ROWS (claim, claims.sums)
		tc_add_copy(&finding->covers, *claim)->time *= scale;
	tc_add_row(&finding->functions, row);
}

void name_series(struct finding *finding, const struct tc_row *series)
{
	add_text(finding, "process", tc_text(series, "process"));
	add_text(finding, "type", tc_text(series, "type"));
	add_id(finding, "launches", tc_phrase("%zu", series->parts.count));
}

double unknown_time(const struct tc_row *series)
{
	const struct tc_row *const unknown =
		tc_named(tc_group_names(tc_mean_parts(series)), tc_phrase("unknown"));

	return unknown ? unknown->time : 0;
}

/* An item outside all slices goes by the outermost slice that has the most of it, if any. */
static const char *slice_to_blame(const struct item *item)
{
	struct tc_index roots = { 0 };

	if (item->family)
		return slice_name(item);
	TC_FOR_ROWS (part, item->parts)
		tc_file(&roots, slices_of(part).count ? slices_of(part).at[0]->name : NULL, NULL,
			part);
	return tc_longest(roots.sums)->name;
}

static void mention(struct finding *finding, struct tc_rows items)
{
	struct tc_rows phrases = { 0 };

	TC_FOR_ROWS (row, tc_first(items, MOST_MENTIONED)) {
		const struct item *const item = row->owner;

		tc_add_copy(&phrases,
			    (struct tc_row){
				    .name = tc_phrase("%s %s (%s)", tc_as_name(item->state),
						      where_it_is(item), tc_as_time(row->time)) });
	}
	if (items.count > MOST_MENTIONED)
		tc_add_copy(&phrases,
			    (struct tc_row){ .name = tc_phrase("and %zu more",
							       items.count - MOST_MENTIONED) });
	if (items.count)
		add_detail(finding,
			   tc_phrase("Smaller items of this launch: %s.", tc_join(phrases, ", ")));
}

static struct finding *report_item(struct diagnosis *d, const struct tc_row *row,
				   item_reporter *report)
{
	const struct item *const item = row->owner;
	struct finding *const finding = report(d, row);

	if (!finding)
		return NULL;
	name_series(finding, item->series);
	add_text(finding, "cause", item->state);
	add_text(finding, "because", slice_to_blame(item));
	explain_item(finding, item);
	claim_time(finding, row);
	return finding;
}

static void say_what_is_unknown(struct finding *finding, const struct tc_row *series, double least)
{
	const double share = unknown_time(series) / series->time;

	if (share > 0 && share >= least)
		add_detail(
			finding,
			tc_phrase(
				"The trace does not show what the thread does for %s of the launch.",
				tc_as_percent(share)));
}

static const char *series_of(const struct tc_row *row)
{
	return ((struct item *)row->owner)->series->name;
}

/* Each series gets its largest item reported before any gets a second. */
void report_items(struct diagnosis *d, struct tc_rows items, item_reporter *report)
{
	const size_t most = (size_t)TC_MAX(most_findings, 1);
	const size_t series_count = tc_group_by(items, series_of).count;
	size_t spare = most - TC_MIN(series_count, most);
	struct tc_index reported = { 0 }, rest = { 0 };

	TC_FOR_ROWS (row, tc_ranked(items)) {
		const bool is_first = !tc_find(&reported, series_of(row), NULL)->owner;
		const bool has_room = is_first ? reported.sums.count < most : spare > 0;
		struct finding *const finding = has_room ? report_item(d, row, report) : NULL;

		if (!finding)
			tc_file(&rest, series_of(row), NULL, row);
		else if (!is_first)
			spare--;
		else
			tc_file(&reported, series_of(row), NULL,
				tc_copy((struct tc_row){ .owner = finding, .longest = row }));
	}
	TC_FOR_ROWS (first, reported.sums) {
		const struct item *const item = first->longest->longest->owner;

		say_what_is_unknown(first->owner, item->series, d->min_share);
		mention(first->owner, tc_find(&rest, first->name, NULL)->parts);
	}
	if (series_count > most && reported.sums.count)
		add_detail(
			reported.sums.at[0]->owner,
			tc_phrase(
				"Launches of other apps or types have findings too: see tc-diagnose --launch-findings %zu.",
				items.count));
}

double least_item(const struct diagnosis *d, const struct tc_row *series)
{
	return fmax(d->min_share * series->time, (double)d->min_cost / 1000);
}

static struct finding *report(struct diagnosis *d, const struct tc_row *row)
{
	const struct item *const item = row->owner;
	const struct tc_row *const series = item->series;
	const bool is_mean = series->parts.count > 1;
	struct finding *const finding = add_finding(
		d, item->time,
		(struct clock){ series->time, .name = is_mean ? "the mean launch" : "the launch" });

	if (!finding)
		return NULL;
	finding->headline = tc_phrase(
		"The %s %s %s%s. For %s of that, the main thread %s %s.", tc_series_label(series),
		is_mean ? "take" : "takes", tc_as_time(series->time), is_mean ? " on average" : "",
		tc_as_time(item->time), what_it_does(item->state), where_it_is(item));
	finding->command = item_command(d, item);
	return finding;
}

static void check(struct diagnosis *d)
{
	static const struct tc_row nothing;
	const struct tc_rows all = tc_launch_series(d->job);
	struct tc_rows items = { 0 };
	bool is_shown = false;

	TC_FOR_ROWS (series, all) {
		is_shown |= tc_pick(tc_mean_parts(series), tc_is_apps_time).count > 0;
		TC_FOR_ROWS (item, find_items(series, &nothing, least_item(d, series)))
			tc_add_row(&items, item);
	}
	if (!all.count)
		does_not_apply(d, "the traces have no app launches");
	else if (!is_shown)
		not_checked(
			d,
			"the traces do not show the app's main thread; record the atrace categories am and sched");
	report_items(d, items, report);
}

const struct rule launch_rule = {
	.name = "launch",
	.check = check,
	.options = { { "launch-findings", 0, TC_INTEGER, &most_findings, "N",
		       "the most findings about launches (8)" } },
	.comes_first = true,
};
