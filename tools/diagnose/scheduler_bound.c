/* A trace of the scheduler: what the thread that sleeps least is held up by. */
#include "rule.h"

/* A thread that is awake for less of the trace than this does not set its pace. */
#define BUSY 0.25
/* Of its time awake. Any more waiting for a CPU is worth more than faster code. */
#define STARVED 0.3

static bool is_awake(const struct tc_row *row)
{
	return !tc_is(row->name, "sleeping") && !tc_is(row->name, "iowait") &&
	       !tc_is(tc_text(row, "tid"), "0");
}

static const char *thread_label(const struct tc_row *thread)
{
	return tc_phrase("%s (thread %s)", tc_as_name(tc_real_name(thread->longest, "comm")),
			 tc_as_name(tc_text(thread, "tid")));
}

static double time_in(const struct tc_row *thread, const char *state)
{
	return tc_sum(tc_having(thread->members, "name", state)).time;
}

static const char *advice_on_starving(struct tc_rows awake, const struct tc_row *thread)
{
	struct tc_rows others = { 0 };

	TC_FOR_EACH (row, tc_having(awake, "name", "running"))
		if (tc_text(row, "tid") != tc_text(thread, "tid"))
			TC_APPEND(&others, row);
	const struct tc_row *const rival = tc_longest(tc_group(others, "comm"));

	return tc_phrase(
		"Run fewer threads at once, or give this one more CPUs or a higher priority.%s",
		rival->name ? tc_phrase(" Of the others, %s runs the most: %s.",
					tc_as_name(tc_real_name(rival, "comm")),
					tc_as_time(rival->time)) :
			      "");
}

static bool is_named_call(const struct tc_row *row)
{
	return row->name && tc_json(row, "cat").size && !tc_is(tc_text(row, "cat"), "sched");
}

bool scheduler_bound(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_rows awake = tc_pick(tc_evidence(d->job, "state"), is_awake);
	const struct tc_row *const thread = tc_longest(tc_group(awake, "tid"));
	const double length = tc_trace_length(d->job);

	/* Calls that fill the path say more than the states do. */
	if (thread->time <= 0 || 2 * tc_sum(tc_pick(tc_path(d->job), is_named_call)).time > length)
		return false;
	const double running = time_in(thread, "running"), runnable = time_in(thread, "runnable"),
		     blocked = time_in(thread, "blocked");
	const char *const waits =
		tc_phrase("tc-waits --tid %s shows what it waits for.", tc_as_name(thread->name));
	const char *does = "runs";

	verdict->explains = running;
	verdict->advice =
		"The scheduler's events do not show what it computes: sample its stacks, as perf record -g does.";
	if (blocked > running && blocked > runnable) {
		verdict->explains = blocked;
		does = "is blocked in the kernel";
		verdict->advice = tc_phrase(
			"That is mostly a wait for a disk or for a lock of the kernel's. %s",
			waits);
	} else if (runnable >= STARVED * thread->time) {
		verdict->explains = verdict->gain = runnable;
		does = "waits for a CPU";
		verdict->advice = advice_on_starving(awake, thread);
	}
	verdict->headline =
		tc_phrase("%s, %s, %s for %s, %s of the trace.",
			  thread->time < BUSY * length ? "Every thread mostly sleeps. The busiest" :
							 "The busiest thread",
			  thread_label(thread), does, tc_as_time(verdict->explains),
			  tc_as_percent(verdict->explains / length));
	if (thread->time < BUSY * length) {
		verdict->gain = 0;
		verdict->advice =
			"No thread is short of CPU time. Give tc-waits --tid the thread that was slow, to see what it sleeps for.";
	}
	verdict->run = length;
	return true;
}
