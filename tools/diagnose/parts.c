#include "parts.h"

#include "diagnose/lib/gpu_results.h"
#include "io.h"

#define MINOR 0.2 /* a second function is named if it has this share of the first one's time */

bool has_phases(struct diagnosis *d)
{
	return tc_phases(d->job)->lead && !tc_text(d->job->facts, "where") &&
	       !tc_is_gpu_job(d->job) && !tc_evidence(d->job, "path").count;
}

bool need_phases(struct diagnosis *d)
{
	if (has_phases(d))
		return true;
	does_not_apply(d, tc_text(d->job->facts, "where") ?
				  "--where has left out parts of the run" :
				  "the path does not run through a job's spans");
	return false;
}

const char *part_name(struct diagnosis *d, const struct tc_row *function)
{
	const struct tc_row *const file = tc_longest(tc_group(function->members, "file"));
	const struct tc_row *const part = tc_longest(function->members);
	const char *const name = tc_json(part, "op").size ? part->name : tc_real_name(part, "name");

	if (!name)
		return "untraced work";
	if (!file->name)
		return tc_as_name(name);
	return tc_phrase("%s on %s", tc_as_name(name), short_path(file_name(d, file)));
}

const char *main_parts(struct diagnosis *d, struct tc_rows parts, double whole)
{
	const struct tc_rows functions = tc_ranked(tc_group_names(parts));
	struct tc_texts names = { 0 };

	TC_FOR_EACH (function, tc_first(functions, 2))
		if (function->time >= MINOR * functions.at[0]->time)
			TC_APPEND(&names, tc_phrase("%s (%s)", part_name(d, function),
						    tc_as_percent(function->time / whole)));
	return tc_join(names, " and ");
}

const char *function_command(const struct diagnosis *d, const char *name, const char *keys)
{
	return name ? summary_command(d->job,
				      tc_phrase("has self_time and %s", where_like("name", name)),
				      keys, "self_time", "--sort self_time_sum --limit 20") :
		      NULL;
}

struct finding *add_run_finding(struct diagnosis *d, double time, double gain)
{
	struct finding *const finding = add_finding(
		d, time, (struct clock){ tc_run_length(d->job), .name = "the run" }, gain);

	if (finding)
		finding->explains = time;
	return finding;
}
