/* slow-job: one job or stage runs on while the others are done, or wait for it. */
#include "programs.h"

#define LEAST_OTHERS 2
#define LEAST_SHARE 0.3
#define LEAST_LATENESS 0.2 /* of the run */

static bool check_held_pipe(struct diagnosis *d)
{
	const struct tc_row *const pipe = tc_longest(leads_of(d, "held-pipe"));
	struct finding *const finding =
		add_path_finding(d, pipe->time, gain_of(pipe), NULL, "command,state");

	if (!finding)
		return false;
	finding->because = named_fact(pipe, "holder");
	finding->headline = tc_phrase(
		"%s waits for the end of a pipe that %s, in the background, has inherited and holds open: %s.",
		named_fact(pipe, "command"), finding->because, time_and_share(d, pipe->time));
	finding->advice =
		"Redirect the output of the background process, as with >/dev/null 2>&1, or close the descriptor in it, so that the reader sees the end of the pipe.";
	add_text(finding, "because", finding->because);
	return true;
}

static void check_late_job(struct diagnosis *d)
{
	const struct tc_row *const job = tc_longest(leads_of(d, "late-job"));
	struct finding *const finding =
		gain_of(job) > LEAST_LATENESS * tc_run_length(d->job) ?
			add_path_finding(d, job->time, gain_of(job), NULL, "command,state") :
			NULL;

	if (!finding)
		return;
	finding->because = named_fact(job, "command");
	finding->headline = tc_phrase(
		"%s runs %s jobs at a time, and starts the longest, %s, after %s shorter ones. It then runs alone for %s.",
		named_fact(job, "starter"), tc_as_count(fact(job, "width")), finding->because,
		tc_as_count(job->count), time_and_share(d, fact(job, "alone")));
	finding->advice =
		"Start the longest job first, unless it needs the results of the others. Or split it, or make it faster.";
	add_text(finding, "because", finding->because);
}

static bool check_busy_job(struct diagnosis *d)
{
	const struct tc_row *const job = tc_longest(leads_of(d, "command"));
	const bool is_stage = fact(job, "lasting") >= LEAST_OTHERS && fact(job, "hand_overs") > 0;
	const bool is_left = fact(job, "beside") >= LEAST_OTHERS &&
			     fact(job, "alone") > LEAST_SHARE * tc_run_length(d->job);
	struct finding *const finding =
		(is_stage || is_left) && job->time > LEAST_SHARE * tc_run_length(d->job) ?
			add_path_finding(d, job->time, gain_of(job), NULL, "command,state") :
			NULL;

	if (!finding)
		return false;
	finding->because = named_fact(job, "command");
	finding->headline = tc_phrase(
		"%s computes for %s%s, %s.", finding->because, time_and_share(d, job->time),
		after_reading(d, job),
		is_left ?
			tc_phrase(
				"and is the one slow job that %s waits for: it runs alone for %s after the others are done",
				named_fact(job, "starter"), tc_as_time(fact(job, "alone"))) :
			tc_phrase(
				"and is the slowest stage of a pipeline, whose %s other stages wait for it",
				tc_as_count(fact(job, "lasting"))));
	finding->advice = tc_phrase("%s %s", profiling_advice(finding->because),
				    is_left ? "Or start it first, or share its work out evenly." :
					      "Or give it less input, or run several in parallel.");
	add_text(finding, "because", finding->because);
	return true;
}

static void check(struct diagnosis *d)
{
	if (need_programs(d) && !check_held_pipe(d) && !check_busy_job(d))
		check_late_job(d);
}

const struct rule slow_job_rule = { .name = "slow-job", .check = check };
