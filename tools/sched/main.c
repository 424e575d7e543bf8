/* tc-sched: turns scheduler events into each task's states. Holds one entry for each task. */
#include "memory/lib/ceiling.h"
#include "sched/lib/scheduler.h"

#include <inttypes.h>

/* Where a wait for I/O ends. */
enum until { BY_TRACE = -1, WAKEUP, SWITCH_IN };

struct sched {
	struct tc_tool tool;
	struct tc_scheduler scheduler;
	bool only_iowait, all, quiet;
	int32_t until;
	uint64_t records, backwards;
};

static void put_json(struct tc_buf *out, struct tc_str key, struct tc_str value)
{
	if (value.size) {
		tc_put(out, key);
		tc_put(out, value);
	}
}

static void write_interval(struct sched *s, const char *name, const struct tc_task *task,
			   const struct tc_stint *stint)
{
	int64_t dur;

	if (stint->end < stint->start || __builtin_sub_overflow(stint->end, stint->start, &dur)) {
		s->backwards++;
		return;
	}
	struct tc_buf *const out = tc_begin(&s->tool);

	TC_PUT(out, ",\"kind\":\"async\",\"name\":\"");
	tc_put(out, tc_str_of(name));
	TC_PUT(out, "\",\"cat\":\"sched\",\"ts\":");
	tc_put_time(out, stint->start);
	TC_PUT(out, ",\"dur\":");
	tc_put_time(out, dur);
	put_json(out, TC_STR(",\"comm\":"), tc_content(&task->comm));
	put_json(out, TC_STR(",\"process\":"), tc_content(&task->process));
	tc_put_id(out, TC_STR(",\"pid\":"), task->pid);
	tc_put_id(out, TC_STR(",\"tid\":"), task->tid);
	tc_put_id(out, TC_STR(",\"cpu\":"), stint->cpu);
	tc_put_id(out, TC_STR(",\"waker_tid\":"), stint->wake.waker_tid);
	put_json(out, TC_STR(",\"caller\":"), stint->caller);
	tc_put(out, tc_interned(&s->scheduler.traces, task->trace));
	tc_end(&s->tool);
}

static void write_state(void *context, const struct tc_task *task, const struct tc_stint *stint)
{
	static const char *const names[] = { [TC_RUNNING] = "running",
					     [TC_RUNNABLE] = "runnable",
					     [TC_SLEEPING] = "sleeping",
					     [TC_BLOCKED] = "blocked" };

	write_interval(context, names[stint->state], task, stint);
}

static void write_io_wait(void *context, const struct tc_task *task, const struct tc_io_wait *wait)
{
	struct sched *const s = context;
	const bool ends_at_wakeup =
		wait->woken != TC_UNTRACED &&
		(s->until == BY_TRACE ? s->all || s->scheduler.is_perfetto : s->until == WAKEUP);
	const struct tc_stint stint = { .start = wait->switched_out,
					.end = ends_at_wakeup ? wait->woken : wait->switched_in,
					.cpu = TC_UNTRACED,
					.wake.waker_tid = TC_UNTRACED,
					.caller = wait->caller };

	if (!ends_at_wakeup || stint.end > stint.start)
		write_interval(s, "iowait", task, &stint);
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
	if (read->damaged)
		tc_warn(t, "scheduler events that lack fields, and count as losses: %" PRIu64,
			read->damaged);
	if (read->tasks.contradictions && !s->only_iowait)
		tc_warn(t, "intervals left out because a sched_switch is missing: %" PRIu64,
			read->tasks.contradictions);
	if (s->backwards)
		tc_warn(t, "intervals left out because time goes backwards: %" PRIu64,
			s->backwards);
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
	struct sched s = { .until = BY_TRACE };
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
