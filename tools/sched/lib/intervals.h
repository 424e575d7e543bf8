/* What the records of tc-sched hold, and its warnings of those that it had to leave out. */
#ifndef TC_INTERVALS_H
#define TC_INTERVALS_H

#include "scheduler.h"

/* A stint, or a wait for I/O, under the name of its record. */
struct tc_named_stint {
	struct tc_str name;
	const struct tc_task *task;
	const struct tc_stint *stint;
	int64_t dur;
};

/* Starts as { 0 }, but for the first three members. */
struct tc_intervals {
	struct tc_scheduler *scheduler;
	/* If it is there and gives true, it has taken the interval, which gets no record. */
	bool (*divert)(void *context, const struct tc_named_stint *interval);
	void *context;
	uint64_t backwards;
};

void tc_write_state(struct tc_intervals *out, const struct tc_task *task,
		    const struct tc_stint *stint);
/* It ends when the task runs again, unless `until_woken` and the trace has the wake-up. */
void tc_write_io_wait(struct tc_intervals *out, const struct tc_task *task,
		      const struct tc_io_wait *wait, bool until_woken);
void tc_warn_of_lost_intervals(const struct tc_intervals *out, bool has_states);

static inline void tc_put_times(struct tc_buf *out, int64_t ts, int64_t dur)
{
	TC_PUT(out, ",\"ts\":");
	tc_put_time(out, ts);
	TC_PUT(out, ",\"dur\":");
	tc_put_time(out, dur);
}

#endif
