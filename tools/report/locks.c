/* The locks of a lock log. */
#include "page.h"

void put_locks(struct page *p)
{
	struct tc_rows locks = { 0 };

	TC_FOR_EACH (lock, tc_evidence(&p->job, "lock"))
		tc_add_copy(&locks, *lock)->name = tc_phrase(
			"%s %s, %s", tc_as_name(tc_text(lock, "cat")),
			tc_as_name(tc_text(lock, "object")), tc_counted(lock->count, "request"));
	put_ranking(
		p, "Locks by the time that they were held or waited for", locks, tc_sum(locks).time,
		AS(TIME),
		"A lock log has each request and each unlock, but not the moment when the lock was\n"
		"taken. So it cannot tell waiting from holding, nor prove contention. A sleep on a\n"
		"condition variable counts for its mutex, so idle threads add to these times.");
}
