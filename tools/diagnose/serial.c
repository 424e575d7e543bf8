/* serial: like jobs run one after another, though they might run side by side. */
#include "programs.h"

/* With more at a time than this, on average, they run side by side already. */
#define MOST_AT_A_TIME 1.3

static const char *advice_for(const char *starter)
{
	if (is_run_of(starter, "make") || is_run_of(starter, "gmake"))
		return "Run them in parallel, with make -j. If it has -j already, they form a chain of dependencies, or a recipe runs them in a loop or without $(MAKE): remove the dependencies that are not real.";
	if (is_run_of(starter, "ninja"))
		return "Run them in parallel: raise ninja's -j or the depth of their pool, or remove the dependencies that chain them and are not real.";
	return "If they do not depend on each other, run them in parallel: with xargs -P, & and wait, or a pool. If each mostly starts up, or repeats the same work, give one process all the inputs, or keep its result.";
}

static void check(struct diagnosis *d)
{
	if (!need_programs(d))
		return;
	TC_FOR_EACH (jobs, leads_of(d, "long-jobs")) {
		if (fact(jobs, "lives") > MOST_AT_A_TIME * fact(jobs, "covered"))
			continue;
		struct finding *const finding =
			add_path_finding(d, jobs->time, gain_of(jobs), NULL, "command");
		const char *const first = named_fact(jobs, "command"), *const last = named_fact(
									       jobs, "last");

		if (!finding)
			continue;
		finding->headline = tc_phrase(
			"%s runs %s %s times, one after another%s. That takes %s.",
			named_fact(jobs, "starter"),
			first == last ? first : named_fact(jobs, "name"), tc_as_count(jobs->count),
			first == last ? "" : tc_phrase(", from %s to %s", first, last),
			time_and_share(d, jobs->time));
		if (2 * fact(jobs, "sleeping") > jobs->time)
			finding->headline = tc_phrase(
				"%s They mostly sleep, or wait for a timeout.", finding->headline);
		else if (2 * fact(jobs, "computing") > jobs->time)
			finding->headline = tc_phrase(
				"%s They mostly compute, so the full gain takes a core for each.",
				finding->headline);
		finding->advice = advice_for(named_fact(jobs, "starter"));
		finding->because = named_fact(jobs, "name");
		add_text(finding, "because", finding->because);
	}
}

const struct rule serial_rule = { .name = "serial", .check = check };
