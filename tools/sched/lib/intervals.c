#include "intervals.h"

#include <inttypes.h>

static void write_record(const struct tc_scheduler *s, const struct tc_named_stint *interval)
{
	const struct tc_task *const task = interval->task;
	const struct tc_stint *const stint = interval->stint;
	struct tc_buf *const out = tc_begin(s->tool);

	TC_PUT(out, ",\"kind\":\"async\",\"name\":\"");
	tc_put(out, interval->name);
	TC_PUT(out, "\",\"cat\":\"sched\"");
	tc_put_times(out, stint->start, interval->dur);
	tc_put_json(out, TC_STR(",\"comm\":"), tc_content(&task->comm));
	tc_put_json(out, TC_STR(",\"process\":"), tc_content(&task->process));
	tc_put_id(out, TC_STR(",\"pid\":"), task->pid);
	tc_put_id(out, TC_STR(",\"tid\":"), task->tid);
	tc_put_id(out, TC_STR(",\"cpu\":"), stint->cpu);
	tc_put_id(out, TC_STR(",\"waker_tid\":"), stint->wake.waker_tid);
	tc_put_json(out, TC_STR(",\"caller\":"), stint->caller);
	tc_put(out, tc_interned(&s->traces, task->trace));
	tc_end(s->tool);
}

static void write_interval(struct tc_intervals *out, struct tc_str name, const struct tc_task *task,
			   const struct tc_stint *stint)
{
	struct tc_named_stint interval = { name, task, stint, 0 };

	if (stint->end < stint->start ||
	    __builtin_sub_overflow(stint->end, stint->start, &interval.dur))
		out->backwards++;
	else if (!out->divert || !out->divert(out->context, &interval))
		write_record(out->scheduler, &interval);
}

void tc_write_state(struct tc_intervals *out, const struct tc_task *task,
		    const struct tc_stint *stint)
{
	static const char *const names[] = { [TC_RUNNING] = "running",
					     [TC_RUNNABLE] = "runnable",
					     [TC_SLEEPING] = "sleeping",
					     [TC_BLOCKED] = "blocked" };

	write_interval(out, tc_str_of(names[stint->state]), task, stint);
}

void tc_write_io_wait(struct tc_intervals *out, const struct tc_task *task,
		      const struct tc_io_wait *wait, bool until_woken)
{
	const bool ends_at_wakeup = until_woken && wait->woken != TC_UNTRACED;
	const struct tc_stint stint = { .start = wait->switched_out,
					.end = ends_at_wakeup ? wait->woken : wait->switched_in,
					.cpu = TC_UNTRACED,
					.wake.waker_tid = TC_UNTRACED,
					.caller = wait->caller };

	if (!ends_at_wakeup || stint.end > stint.start)
		write_interval(out, TC_STR("iowait"), task, &stint);
}

/* They go under the name of tc-sched, whose manual explains them. */
void tc_warn_of_lost_intervals(const struct tc_intervals *out, bool has_states)
{
	const struct tc_scheduler *const read = out->scheduler;
	struct tc_tool *const t = read->tool;

	t->log.tool = "tc-sched";
	if (read->damaged)
		tc_warn(t, "scheduler events that lack fields, and count as losses: %" PRIu64,
			read->damaged);
	if (read->tasks.contradictions && has_states)
		tc_warn(t, "intervals left out because a sched_switch is missing: %" PRIu64,
			read->tasks.contradictions);
	if (out->backwards)
		tc_warn(t, "intervals left out because time goes backwards: %" PRIu64,
			out->backwards);
	t->log.tool = t->spec->name;
}
