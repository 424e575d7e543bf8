/* How the rules about I/O name files and calls. */
#include "io.h"

#include <math.h>

#define LONGEST_PATH 90 /* so that a headline has room for the rest */

static struct tc_rows with_files(struct tc_rows calls)
{
	struct tc_rows named = { 0 };

	TC_FOR_EACH (row, calls)
		if (tc_json(row, "file").size)
			TC_APPEND(&named, row);
	return named;
}

/* Without evidence, a file's time is known only for all kinds of call together. */
const struct tc_row *costliest_file(struct diagnosis *d, struct tc_rows calls)
{
	return tc_longest(tc_group_families(
		with_files(d->job->has_evidence ? calls : tc_spans(d->job, TC_FILES)), "file"));
}

const char *file_name(struct diagnosis *d, const struct tc_row *family)
{
	const struct tc_rows known =
		tc_having(tc_evidence(d->job, "file-family"), "file", family->name);
	const char *const name = tc_real_name(family, "file");

	return known.count && name && strchr(name, '#') ? tc_text(known.at[0], "example") : name;
}

const char *short_path(const char *path)
{
	const size_t size = path ? strlen(path) : 0;
	const char *const end =
		size > LONGEST_PATH ? strchr(path + size - LONGEST_PATH, '/') : NULL;

	return tc_as_name(end ? tc_phrase("…%s", end) : path);
}

/* The deepest folder, but the root, that has most of the calls' time; or NULL. */
static const char *main_folder(struct tc_rows calls)
{
	struct tc_index folders = { 0 };
	const double all = tc_sum(calls).time;
	const char *deepest = NULL;

	TC_FOR_EACH (row, with_files(calls)) {
		const char *const path = tc_real_name(row, "file");

		for (const char *end = path; *end && (end = strchr(end + 1, '/'));)
			tc_file(&folders, tc_keep(tc_between(path, end)), NULL, row);
	}
	TC_FOR_EACH (folder, folders.sums)
		if (2 * folder->time > all && (!deepest || strlen(folder->name) > strlen(deepest)))
			deepest = folder->name;
	return deepest;
}

const char *place_of(struct diagnosis *d, struct tc_rows calls)
{
	const struct tc_row *const file = costliest_file(d, calls);
	const double all = tc_sum(calls).time;

	if (!file->name || (d->job->has_evidence && 2 * tc_sum(with_files(calls)).time < all))
		return NULL;
	const char *const name = short_path(file_name(d, file));

	if (4 * file->time >= 3 * all)
		return name;
	const char *const folder = 2 * file->time < all ? main_folder(calls) : NULL;

	return folder ? tc_phrase("files under %s", short_path(folder)) :
			tc_phrase("%s and other files", name);
}

const char *calls_phrase(struct diagnosis *d, struct tc_rows calls)
{
	const struct tc_row all = tc_sum(calls);
	const struct tc_row *const call = tc_longest(tc_group_names(calls));
	const char *const place = place_of(d, calls);
	const char *phrase = tc_counted(all.count, "call");

	if (call->name)
		phrase = tc_phrase("%s %s %s", phrase,
				   call->count >= 0.95 * all.count ? "of" : "such as",
				   tc_as_name(call->name));
	return place ? tc_phrase("%s on %s", phrase, place) : phrase;
}

const char *part_of_run(struct diagnosis *d, double time)
{
	const double run = tc_run_length(d->job);

	return run > 0 ? tc_phrase("%s, %s of the run", tc_as_time(fmin(time, run)),
				   tc_as_percent(fmin(time / run, 1))) :
			 tc_as_time(time);
}

void blame_file(struct diagnosis *d, struct finding *finding, struct tc_rows calls,
		const char *where, const char *keys, const char *values)
{
	const char *const name = place_of(d, calls) ? file_name(d, costliest_file(d, calls)) : NULL;

	add_text(finding, "file", name);
	finding->command =
		summary_command(d->job, where, name ? tc_phrase("file:family,%s", keys) : keys,
				values, "--sort dur_sum --limit 20");
}
