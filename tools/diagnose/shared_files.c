#include "shared_files.h"

#include <math.h>

double transfer_time(const struct tc_row *facts)
{
	return tc_number(facts, "reading") + tc_number(facts, "writing");
}

bool is_collective(const struct tc_row *facts)
{
	return tc_number(facts, "collective") > 0 &&
	       tc_number(facts, "collective") >= tc_number(facts, "independent");
}

bool lacks_aggregators(const struct tc_row *facts)
{
	return is_collective(facts) &&
	       2 * tc_number(facts, "busy_ranks") > tc_number(facts, "ranks");
}

const char *shared_name(const struct tc_row *facts)
{
	return short_path(tc_text(facts, "path"));
}

void cover_calls(struct finding *finding)
{
	finding->covers = tc_group_families(finding->calls, "name");
	finding->calls = (struct tc_rows){ 0 };
}

struct finding *add_shared_finding(struct diagnosis *d, file_saving *saving,
				   const struct tc_row **worst)
{
	struct tc_rows cured = { 0 }, calls = { 0 };
	double waited = 0;

	if (!need_counters(d))
		return NULL;
	TC_FOR_EACH (file, tc_evidence(d->job, "shared-file")) {
		const double saved = fmin(saving(d, tc_object(file, "facts")), file->time);

		if (saved > 0) {
			tc_add_copy(&cured, *file)->time = saved;
			waited += transfer_time(tc_object(file, "facts"));
		}
	}
	TC_FOR_EACH (family, tc_group(cured, "file"))
		TC_FOR_EACH (row, tc_pick(calls_on(d, family->name, NULL).members, is_transfer))
			TC_APPEND(&calls, row);
	struct finding *const finding =
		add_finding(d, tc_sum(calls).time, clock_of(d, calls), tc_sum(cured).time);

	if (!finding)
		return NULL;
	*worst = tc_object(tc_longest(cured), "facts");
	finding->calls = calls;
	finding->functions = tc_group_families(calls, "name");
	finding->explains = waited;
	if (cured.count > 1)
		add_detail(finding, tc_phrase("The gain is for %zu such files.", cured.count));
	add_text(finding, "file", tc_text(*worst, "path"));
	finding->command = summary_command(d->job, where_is("file", tc_text(*worst, "path")),
					   "cat,op", "dur,size", "--sort dur_sum");
	return finding;
}
