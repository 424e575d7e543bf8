/* A lock log: the lock that is held or waited for the longest. */
#include "rule.h"

bool locks_bound(struct diagnosis *d, struct finding *verdict)
{
	const struct tc_rows locks = tc_evidence(d->job, "lock");
	const struct tc_row *const lock = tc_longest(locks);

	if (lock->time <= 0 || tc_path(d->job).count)
		return false;
	verdict->headline = tc_phrase(
		"The %s %s is held or waited for the longest: %s in %s, %s of the time of %s.",
		tc_as_name(tc_text(lock, "cat")), tc_as_name(tc_text(lock, "object")),
		tc_as_time(lock->time), tc_counted(lock->count, "request"),
		tc_as_percent(lock->time / tc_sum(locks).time),
		tc_counted((double)locks.count, "lock"));
	verdict->advice =
		"A lock log cannot tell waiting from holding, or from a sleep on a condition variable. To see whether threads queue for it, record the run with strace -f -ttt -T.";
	return true;
}
