#include "launches.h"

#define ROUNDING 0.01 /* less than this, in microseconds, is no time */

static const char *series_key(const struct tc_row *launch)
{
	const char *const type = tc_text(launch, "type"), *const package =
								  tc_text(launch, "process");

	return tc_phrase("%s %s", package ? package : "", type ? type : "");
}

/* Time that no part accounts for, as when tc-analyse --where left it out, becomes "unknown". */
static const struct tc_launch *new_launch(const struct tc_row *row, const struct tc_index *parts)
{
	struct tc_launch *const launch = tc_lasting(1, sizeof(*launch));
	const char *const number = tc_text(row, "launch");
	const struct tc_row *const known = tc_find(parts, number, row->process);
	const double missing = row->time - known->time;

	*launch = (struct tc_launch){ number, row->process ? row->process->source : NULL, row->time,
				      tc_first(known->members, SIZE_MAX) };
	if (missing > ROUNDING)
		tc_add_copy(&launch->parts,
			    (struct tc_row){ tc_phrase("unknown"), .time = missing });
	return launch;
}

/* `sum` adds up the series' rows of kind launch. */
static const struct tc_series *new_series(const struct tc_row *sum, const struct tc_index *parts)
{
	struct tc_series *const series = tc_lasting(1, sizeof(*series));
	const double count = (double)sum->members.count;

	*series = (struct tc_series){ tc_text(sum, "process"), tc_text(sum, "type"), sum->name,
				      .mean = sum->time / count, .longest = sum->longest->time };
	TC_FOR_EACH (row, sum->members) {
		const struct tc_launch *const launch = new_launch(row, parts);

		TC_APPEND(&series->launches, launch);
		TC_FOR_EACH (part, launch->parts)
			tc_add_copy(&series->mean_parts, *part)->time /= count;
	}
	return series;
}

static int by_mean(const void *left, const void *right)
{
	const struct tc_series *const a = *(void *const *)left, *const b = *(void *const *)right;

	return a->mean != b->mean ? TC_ORDER(b->mean, a->mean) : strcmp(a->key, b->key);
}

struct tc_series_list tc_launch_series(struct tc_job *job)
{
	struct tc_index parts = { 0 }, by_series = { 0 };
	struct tc_series_list all = { 0 };

	TC_FOR_EACH (part, tc_evidence(job, "launch-part"))
		tc_file(&parts, tc_text(part, "launch"), part->process, part);
	TC_FOR_EACH (row, tc_ordered_by(tc_evidence(job, "launch"), "start"))
		if (row->time > 0)
			tc_file(&by_series, series_key(row), NULL, row);
	TC_FOR_EACH (sum, by_series.sums)
		TC_APPEND(&all, new_series(sum, &parts));
	TC_SORT(all, by_mean);
	return all;
}

bool tc_is_apps_time(const struct tc_row *part)
{
	return part->name && !tc_is(part->name, "unknown") && !tc_is(part->name, "idle") &&
	       !tc_is(part->name, "no-thread");
}

/* Android's runtime names a slice after each class, and installs an app in a random folder. */
const char *tc_slice_family(const char *name)
{
	static const char apps[] = "/data/app/", folder_end[] = "==/";
	const struct tc_str text = tc_str_of(name ? name : "");
	const char *const folder = strstr(text.at, apps), *file = NULL;

	if (tc_starts(text, TC_STR("VerifyClass ")))
		return tc_phrase("VerifyClass …");
	if (tc_starts(text, TC_STR("L")) && tc_ends(text, TC_STR(";")))
		return tc_phrase("L…;");
	for (const char *at = folder; at && (at = strstr(at, folder_end));)
		file = at += strlen(folder_end);
	return tc_family_of(file ? tc_phrase("%.*s%s…/%s", (int)(folder - name), name, apps, file) :
				   name);
}

const char *tc_series_label(const struct tc_series *series)
{
	const char *label =
		series->type ? tc_phrase("%s launch", tc_as_name(series->type)) : "launch";

	if (series->launches.count > 1)
		label = tc_phrase("%s %ses", tc_as_count((double)series->launches.count), label);
	return tc_phrase("%s of %s", label, tc_as_name(series->package));
}
