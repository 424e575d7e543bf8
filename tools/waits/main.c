/*
 * tc-waits: accounts for one thread's time, over each app launch or over a chosen window.
 * Holds each thread's present state, and the history of all threads within those windows.
 */
#include "memory/lib/ceiling.h"
#include "table/lib/seen.h"
#include "waits.h"

#include <inttypes.h>

static bool check_options(struct waits *w)
{
	struct tc_tool *const t = &w->tool;

	if ((w->tid >= 0) + (w->thread_name != NULL) + (w->launch >= 0) > 1)
		return tc_misuse(t, "give only one of --tid, --thread and --launch");
	if (!w->launch)
		return tc_misuse(t, "--launch counts from 1");
	if (follows_launches(w) && (w->from.is_given || w->to.is_given))
		return tc_misuse(t, "--from and --to need --tid or --thread");
	if (w->to.is_given && w->from.is_relative == w->to.is_relative && w->from.ns >= w->to.ns)
		return tc_misuse(t, "--from must be earlier than --to");
	return true;
}

static void account_for_all_launches(struct waits *w, bool has_records)
{
	int64_t most = 0;

	for (uint32_t i = 0; i < w->scheduler.traces.count; i++) {
		const int64_t count = account_for_launches(w, i);

		most = TC_MAX(most, count);
	}
	if (w->launch > most)
		tc_fail(&w->tool, "there is no launch %" PRId64 ": the trace has %" PRId64,
			w->launch, most);
	else if (!most && has_records && !w->all)
		suggest_threads(w);
}

static void warn_of_gaps(struct waits *w)
{
	if (!w->scheduler.switches)
		tc_warn(&w->tool,
			"no sched_switch events; trace them, and parse without --only spans");
	else if (w->wrote_blocked && !w->scheduler.marks)
		tc_warn(&w->tool,
			"nothing marks a wait as I/O, so 'blocked' includes those: trace sched_blocked_reason, or sched_stat_iowait with kernel.sched_schedstats=1");
}

static void run(struct waits *w)
{
	struct tc_tool *const t = &w->tool;
	struct tc_record record;
	bool has_records = false;

	w->writes_states |= w->digest.is_wanted;
	w->all |= w->writes_states;
	start_history(w);
	if (w->only_fields) {
		tc_list_fields(t, ~(w->scheduler.lacks_bodies ? TC_BIT(w->scheduler.body) : 0));
		return;
	}
	for (; tc_next(t, &record); has_records = true) {
		const enum tc_kind kind = tc_kind_of(&record);
		const bool is_kernels =
			kind == TC_EVENT && TC_IS(tc_get(&record, w->cat), "\"ftrace\"");
		const uint32_t trace = is_kernels ? tc_trace_of(&w->scheduler, &record) : TC_NONE;

		if (w->digest.is_wanted)
			digest_record(w, &record, kind, trace);
		else if (w->all || kind == TC_UNKNOWN_KIND)
			tc_emit(t, &record);
		if (is_kernels)
			read_event(w, &record, trace);
	}
	if (!tc_ok(t))
		return;
	finish_history(w);
	if (w->writes_states)
		tc_warn_of_lost_intervals(&w->intervals, true);
	if (follows_launches(w))
		account_for_all_launches(w, has_records);
	else
		account_for_chosen_thread(w);
	write_sums(w);
	if (has_records && !w->all)
		warn_of_gaps(w);
}

int main(int argc, char **argv)
{
	struct waits w = { .tid = -1, .launch = -1 };
	const struct tc_option options[] = {
		{ "launch", 0, TC_INTEGER, &w.launch, "N", "only the trace's Nth launch, from 1" },
		{ "tid", 0, TC_INTEGER, &w.tid, "N", "this thread, instead of the launches" },
		{ "thread", 0, TC_TEXT, &w.thread_name, "NAME", "the same, by the thread's name" },
		{ "from", 0, TC_EDGE, &w.from, "TIME",
		  "where its window starts; +TIME counts from the trace's start" },
		{ "to", 0, TC_EDGE, &w.to, "TIME", "where its window ends" },
		{ "all", 0, TC_FLAG, &w.all, NULL, "pass every record on too, and do not warn" },
		{ "states", 0, TC_FLAG, &w.writes_states, NULL,
		  "the same, and add the records of tc-sched --all" },
		{ "digest", 0, TC_FLAG, &w.digest.is_wanted, NULL,
		  "the same, but sum what tc-evidence would only sum" },
		{ "list-fields", 0, TC_FLAG, &w.only_fields, NULL,
		  "print the fields that it would read, and stop" },
		{ 0 },
	};
	const struct tc_spec spec = {
		.name = "tc-waits",
		.about =
			"Says where a thread's time went: running, or waiting for a CPU, I/O, a lock, a binder\n"
			"call or another thread. By default it takes the main thread of each Android app\n"
			"launch in an ftrace or Perfetto trace. It writes when the input ends.",
		.example =
			"tc-perfetto-parse app.pftrace | tc-waits | tc-groupby --keys name,slice",
		.options = options,
	};

	if (tc_open(&w.tool, &spec, argc, argv) && tc_heed_ceiling(&w.tool) && check_options(&w))
		run(&w);
	free_digest(&w.digest);
	free_history(&w);
	return tc_close(&w.tool);
}
