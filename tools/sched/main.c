/* tc-sched: turns scheduler events into each task's states. Holds one entry for each task. */
#include "memory/lib/ceiling.h"
#include "sched/lib/intervals.h"

/* Where a wait for I/O ends. */
enum until { BY_TRACE = -1, WAKEUP, SWITCH_IN };

struct sched {
	struct tc_tool tool;
	struct tc_scheduler scheduler;
	struct tc_intervals intervals;
	bool only_iowait, all, quiet;
	int32_t until;
	uint64_t records;
};

static void write_state(void *context, const struct tc_task *task, const struct tc_stint *stint)
{
	tc_write_state(&((struct sched *)context)->intervals, task, stint);
}

static void write_io_wait(void *context, const struct tc_task *task, const struct tc_io_wait *wait)
{
	struct sched *const s = context;

	tc_write_io_wait(&s->intervals, task, wait,
			 s->until == BY_TRACE ? s->all || s->scheduler.is_perfetto :
						s->until == WAKEUP);
}

static void warn_of_gaps(struct sched *s)
{
	const struct tc_scheduler *const read = &s->scheduler;
	struct tc_tool *const t = &s->tool;
	const bool explains = s->records && !s->quiet && !s->all;

	if (explains && !read->switches)
		tc_warn(t, "no sched_switch events; trace them, and parse without --only spans");
	else if (explains && s->only_iowait && !read->marks)
		tc_warn(t,
			"nothing marks a wait as I/O: trace sched_blocked_reason, or sched_stat_iowait with kernel.sched_schedstats=1");
	tc_warn_of_lost_intervals(&s->intervals, !s->only_iowait);
}

static void run(struct sched *s)
{
	struct tc_tool *const t = &s->tool;
	struct tc_tasks *const tasks = &s->scheduler.tasks;
	struct tc_record record;

	if (s->all && s->only_iowait) {
		tc_misuse(t, "--all includes the waits for I/O; leave out --iowait");
		return;
	}
	tasks->on_stint = s->only_iowait ? NULL : write_state;
	tasks->on_io_wait = s->only_iowait || s->all ? write_io_wait : NULL;
	tasks->context = s;
	tc_start_scheduler(&s->scheduler, t);
	for (; tc_next(t, &record); s->records++) {
		const enum tc_kind kind = tc_kind_of(&record);

		if (s->all || kind == TC_UNKNOWN_KIND)
			tc_emit(t, &record);
		if (kind == TC_EVENT)
			tc_schedule(&s->scheduler, &record);
	}
	for (uint32_t i = 0; i < tasks->all.keys.count && tc_ok(t); i++)
		tc_lose_track(tasks, &tasks->all.values[i]);
	warn_of_gaps(s);
}

int main(int argc, char **argv)
{
	struct sched s = { .intervals.scheduler = &s.scheduler, .until = BY_TRACE };
	const struct tc_option options[] = {
		{ "iowait", 0, TC_FLAG, &s.only_iowait, NULL,
		  "write only the intervals blocked on I/O" },
		{ "until", 0, TC_CHOICE, &s.until, "wakeup|running",
		  "where those end (default: wakeup in Perfetto traces)" },
		{ "all", 0, TC_FLAG, &s.all, NULL,
		  "pass every record on, and add both the states and the waits for I/O" },
		{ "quiet", 'q', TC_FLAG, &s.quiet, NULL,
		  "do not warn if the events needed were not traced" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-sched",
		.about =
			"Turns the scheduler events of an ftrace or Perfetto trace into the intervals that\n"
			"each task spent running, runnable, sleeping and blocked, and says who woke it.",
		.example = "tc-ftrace-parse trace.txt | tc-sched | tc-groupby --keys comm,name",
		.options = options,
	};

	if (tc_open(&s.tool, &spec, argc, argv) && tc_heed_ceiling(&s.tool))
		run(&s);
	tc_scheduler_free(&s.scheduler);
	return tc_close(&s.tool);
}
