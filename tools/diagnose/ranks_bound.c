/* What a run of spans is bound by, if not by I/O: computing, communication, or what is not traced.
 */
#include "io.h"
#include "parts.h"

static void bound_by_communication(struct diagnosis *d, struct finding *verdict,
				   const struct tc_row *state)
{
	const struct tc_row *const call = tc_longest(tc_group_names(state->members));

	verdict->headline = tc_phrase(
		"The run is bound by communication, which takes %s, even on the latest rank. The most is in %s of %s, of %s each.",
		part_of_run(d, state->time), tc_counted(call->count, "call"),
		tc_as_name(call->name), tc_as_time(call->time / TC_MAX(call->count, 1)));
	verdict->advice =
		tc_phases(d->job)->team.count > 1 || d->job->processes.count > 1 ?
			"Send fewer bytes, overlap the communication with computing through non-blocking calls, or check the network and the ranks' placement." :
			"It may be waiting for ranks that are not in these traces. Trace all of them.";
}

static void bound_outside(struct diagnosis *d, struct finding *verdict, double time)
{
	const double io = tc_sum(tc_having(tc_path(d->job), "state", "io")).time;

	verdict->headline = tc_phrase(
		"The run spends %s, outside the traced calls: it computes, or waits in calls that were not recorded.%s",
		part_of_run(d, time),
		io > 0 && 10 * io < time ?
			tc_phrase(" I/O takes only %s, and is not its trouble.", tc_as_time(io)) :
			"");
	verdict->advice =
		"To see into that time, profile a process with perf record -g, or annotate the main functions and trace any MPI calls.";
}

static void bound_by_computing(struct diagnosis *d, struct finding *verdict, struct tc_rows parts)
{
	const size_t ranks = tc_group_processes(tc_phases(d->job)->team).count;

	verdict->headline =
		tc_phrase("The run is bound by computing%s, which takes %s. The most is in %s.",
			  ranks > 1 ? tc_phrase(" on %s", tc_counted((double)ranks, "rank")) : "",
			  part_of_run(d, tc_sum(parts).time), main_parts(d, parts, verdict->run));
	verdict->advice = tc_phrase(
		"To go faster, speed up %s or give it more cores. A profile (perf record -g) shows where its own time goes.",
		part_name(d, tc_longest(tc_group_names(parts))));
}

static void bound_by_waits(struct diagnosis *d, struct finding *verdict, const struct tc_row *state)
{
	const struct tc_row *const call = tc_longest(tc_group_names(state->members));
	const bool sleeps = tc_is(state->name, "sleep");

	verdict->headline = tc_phrase("The run %s for %s, mostly in %s of %s.",
				      sleeps ? "sleeps" : "waits", part_of_run(d, state->time),
				      tc_counted(call->count, "call"), part_name(d, call));
	verdict->advice =
		sleeps ?
			"Shorten or remove the sleeps, or wait for the event itself instead of polling for it." :
			"These traces do not show what ends the wait. Trace the other threads and processes too, as strace -f -ttt -T does.";
	verdict->gain = sleeps ? state->time : 0;
}

/* The untraced time is a kind of its own here. */
static const char *kind_of(const struct tc_row *part)
{
	return part->name ? tc_text(part, "state") : NULL;
}

bool ranks_bound(struct diagnosis *d, struct finding *verdict)
{
	if (!has_phases(d))
		return false;
	const struct tc_row *const most = tc_longest(tc_group_by(tc_path(d->job), kind_of));

	if (most->time <= 0 || tc_is(most->name, "io"))
		return false;
	verdict->explains = most->time;
	if (!most->name)
		bound_outside(d, verdict, most->time);
	else if (tc_is(most->name, "computing"))
		bound_by_computing(d, verdict, most->members);
	else if (tc_is(most->name, "communication"))
		bound_by_communication(d, verdict, most);
	else
		bound_by_waits(d, verdict, most);
	return true;
}
