/* lock: a program under strace waits for a mutex or for a file's lock. */
#include "programs.h"

#define LEAST_HAND_OVERS 3

/* What the path does most, which is then what is done under the lock. */
static const char *held_across(struct diagnosis *d)
{
	const struct tc_row *const state = tc_longest(tc_group(tc_path_work(d->job), "state"));

	return tc_is(state->name, "computing") ?
		       "computing" :
		       tc_as_name(tc_longest(tc_group_names(state->members))->name);
}

static void check_mutex(struct diagnosis *d)
{
	const struct tc_row *const mutex = tc_longest(leads_of(d, "mutex"));
	struct finding *const finding =
		mutex->count < LEAST_HAND_OVERS ?
			NULL :
			add_path_finding(d, mutex->time, gain_of(mutex), NULL, "tid,state,name");

	if (!finding)
		return;
	const char *const command = named_fact(mutex, "command");
	const bool is_gil = is_run_of(command, "python") && tc_is(held_across(d), "computing");

	finding->headline = tc_phrase(
		"%s of %s contend for one lock, %s, and so run one at a time. It changes hands %s in %s, and is held across %s.",
		tc_counted(fact(mutex, "threads"), "thread"), command,
		is_gil ? "probably Python's GIL" : "a mutex", tc_counted(mutex->count, "time"),
		time_and_share(d, mutex->time), held_across(d));
	finding->advice =
		is_gil ?
			"Python's threads cannot compute in parallel. Use processes (multiprocessing), or code that lets go of the GIL." :
			"Do the slow work outside the lock, or give each thread data of its own.";
}

static void check_shared_file(struct diagnosis *d)
{
	const struct tc_row *const lock = tc_longest(leads_of(d, "file-lock"));
	struct finding *const finding =
		add_path_finding(d, lock->time, gain_of(lock), NULL, "pid,command,state");

	if (!finding)
		return;
	finding->headline = tc_phrase(
		"%s waits for the lock on %s, which %s holds, so %s run one at a time: %s.",
		named_fact(lock, "command"), named_fact(lock, "file"), named_fact(lock, "holder"),
		fact(lock, "threads") > 2 ?
			tc_phrase("%s processes", tc_as_count(fact(lock, "threads"))) :
			"they",
		time_and_share(d, lock->time));
	finding->advice =
		"Hold the lock only for the short step that needs it, or give each process a file of its own.";
	add_text(finding, "file", tc_text(tc_object(lock, "facts"), "file"));
}

static void check_outside_holder(struct diagnosis *d)
{
	const struct tc_row *const waits =
		tc_longest(tc_group(tc_having(tc_path_work(d->job), "state", "lock"), "file"));
	struct finding *const finding =
		is_under_lock(d, waits->time) ?
			NULL :
			add_path_finding(d, waits->time, tc_path_gain(d->job, waits->members),
					 where_is("state", "lock"), "command,name");

	if (!finding)
		return;
	finding->headline = tc_phrase(
		"%s waits in %s for the lock on %s, which a process outside the trace holds: %s.",
		command_of(waits), tc_as_name(waits->longest->name),
		waits->name ? tc_as_name(tc_real_name(waits, "file")) : "a file",
		time_and_share(d, waits->time));
	finding->advice =
		"Find the holder with lslocks or in /proc/locks. Have it let go sooner, or run at another time, or use a lock of your own.";
	add_text(finding, "file", tc_real_name(waits, "file"));
}

static void check(struct diagnosis *d)
{
	if (!need_programs(d))
		return;
	check_mutex(d);
	check_shared_file(d);
	check_outside_holder(d);
}

const struct rule lock_rule = { .name = "lock", .check = check };
