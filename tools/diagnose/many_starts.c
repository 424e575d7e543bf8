/* many-starts: a program is started very often, each time for a moment's work. */
#include "programs.h"

#include <math.h>

#define LEAST_STARTS 8

/* "cut 150 times and tr 150 times". */
static const char *starts_of(const struct tc_row *jobs)
{
	struct tc_texts starts = { 0 };
	const struct tc_row *program;

	for (size_t i = 1;
	     (program = tc_object(tc_object(jobs, "facts"), tc_phrase("program%zu", i))),
		    tc_text(program, "name");
	     i++)
		if (i == 1 || tc_number(program, "count") >= LEAST_STARTS)
			TC_APPEND(&starts,
				  tc_phrase("%s %s", tc_as_name(tc_text(program, "name")),
					    tc_counted(tc_number(program, "count"), "time")));
	return starts.count ? tc_join(starts, ", ") :
			      tc_phrase("a fork of itself %s", tc_counted(jobs->count, "time"));
}

static void check(struct diagnosis *d)
{
	if (!need_programs(d))
		return;
	TC_FOR_EACH (jobs, leads_of(d, "short-jobs")) {
		const double time = jobs->time + fact(jobs, "starting");
		struct finding *const finding =
			jobs->count < LEAST_STARTS ?
				NULL :
				add_path_finding(d, time, fmin(gain_of(jobs), time), NULL,
						 "command");

		if (!finding)
			continue;
		finding->headline = tc_phrase(
			"%s starts %s: %s short processes%s. They take %s.",
			named_fact(jobs, "starter"), starts_of(jobs),
			tc_as_count(fact(jobs, "processes")),
			fact(jobs, "lives") <= fact(jobs, "covered") ? ", one after another" : "",
			time_and_share(d, time));
		finding->advice =
			"Each fork and start-up costs more than its work. Start the program once for all the inputs, as a batch, or do the work within the calling program, or cache the answers that do not change.";
		finding->because = named_fact(jobs, "command");
		add_text(finding, "because", finding->because);
	}
}

const struct rule many_starts_rule = { .name = "many-starts", .check = check };
