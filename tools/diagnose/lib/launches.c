#include "launches.h"

#define ROUNDING 0.01 /* less than this, in microseconds, is no time */

static const char *series_of(const struct tc_row *launch)
{
	const char *const type = tc_text(launch, "type"), *const package =
								  tc_text(launch, "process");

	return tc_phrase("%s %s", package ? package : "", type ? type : "");
}

/* What tc-analyse --where left out of a launch is unknown. */
static struct tc_row with_parts(struct tc_row launch, struct tc_rows parts)
{
	const double missing = launch.time - tc_sum(parts).time;

	launch.parts = tc_first(parts, parts.count);
	if (missing > ROUNDING)
		tc_add_copy(&launch.parts,
			    (struct tc_row){ tc_phrase("unknown"), .time = missing });
	return launch;
}

/* The series is owned by the parts of its mean launch. */
static struct tc_row as_mean(struct tc_row series)
{
	const double count = (double)series.parts.count;

	series.time /= count;
	series.owner = tc_lasting(1, sizeof(struct tc_rows));
	TC_FOR_ROWS (launch, series.parts) {
		TC_FOR_ROWS (part, launch->parts) {
			struct tc_row *const share = tc_add_copy(series.owner, *part);

			share->time /= count;
			share->longest = launch;
		}
	}
	return series;
}

struct tc_rows tc_launch_series(struct tc_job *job)
{
	struct tc_index parts = { 0 };
	struct tc_rows launches = { 0 }, means = { 0 };

	TC_FOR_ROWS (part, tc_evidence(job, "launch-part"))
		tc_file(&parts, tc_text(part, "launch"), part->process, part);
	TC_FOR_ROWS (launch, tc_ordered_by(tc_evidence(job, "launch"), "start")) {
		const struct tc_row *const own =
			tc_find(&parts, tc_text(launch, "launch"), launch->process);

		if (launch->time > 0)
			tc_add_copy(&launches, with_parts(*launch, own->parts));
	}
	TC_FOR_ROWS (series, tc_group_by(launches, series_of))
		tc_add_copy(&means, as_mean(*series));
	return tc_ranked(means);
}

struct tc_rows tc_mean_parts(const struct tc_row *series)
{
	return series->owner ? *(struct tc_rows *)series->owner : (struct tc_rows){ 0 };
}

const char *tc_launch_source(const struct tc_row *launch)
{
	return launch->process ? launch->process->source : NULL;
}

bool tc_is_apps_time(const struct tc_row *part)
{
	return part->name && !tc_is(part->name, "unknown") && !tc_is(part->name, "idle") &&
	       !tc_is(part->name, "no-thread");
}

/* The runtime writes a slice for each class. An app gets a new folder at each install. */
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

const char *tc_series_label(const struct tc_row *series)
{
	const char *const type = tc_text(series, "type");
	const char *const launch = type ? tc_phrase("%s launch", tc_as_name(type)) : "launch";

	return tc_phrase(
		"%s of %s",
		series->parts.count > 1 ?
			tc_phrase("%s %ses", tc_as_count((double)series->parts.count), launch) :
			launch,
		tc_as_name(tc_text(series, "process")));
}
