/* straggler: some ranks, processes, threads or GPUs are late, and their peers wait for them. */
#include "straggler.h"

#include "gpu.h"
#include "io.h"
#include "parts.h"
#include "peers.h"

#include <stdlib.h>

#define NAMED 4	   /* the late peers that a finding names, but for the last */
#define ALONE 0.05 /* a peer works alone if the usual time is less than this share of its own */

static double least_ratio = 1.2;

/* Adds the fields that name the worst. Gives " on HOST" if all are there, or else "". */
static const char *place_late(struct finding *finding, struct tc_rows late)
{
	/* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list with a count has rows */
	const struct tc_process *const worst = late.at[0]->process;
	const char *host = worst ? worst->host : NULL;

	if (worst) {
		add_id(finding, "rank", worst->rank);
		add_text(finding, host ? "host" : "source", host ? host : worst->source);
		add_id(finding, "pid", worst->pid);
	}
	add_id(finding, "device", tc_text(late.at[0], "device"));
	add_id(finding, "processes", tc_phrase("%zu", tc_group_processes(late).count));
	TC_FOR_EACH (peer, late)
		host = peer->process && peer->process->host == host ? host : NULL;
	return host && worst->rank ? tc_phrase(" on %s", tc_as_name(host)) : "";
}

/* "rank 3, rank 4 and rank 5 on node2". The rows have those names. */
static const char *name_late(struct finding *finding, struct tc_rows late)
{
	const char *const place = place_late(finding, late);
	const size_t listed = TC_MIN(late.count - 1, NAMED);

	late = tc_in_natural_order(late);
	return tc_phrase("%s%s%s%s", tc_join(tc_names_of(tc_first(late, listed)), ", "),
			 listed ? " and " : "",
			 late.count - listed > 1 ? tc_phrase("%zu more", late.count - listed) :
						   late.at[listed]->name,
			 place);
}

static struct tc_rows with_labels(const struct imbalance *found)
{
	struct tc_rows late = { 0 };

	TC_FOR_EACH (peer, found->late)
		tc_add_copy(&late, *peer)->name =
			found->are_threads ?
				tc_phrase("thread %s", tc_as_name(tc_text(peer, "tid"))) :
				process_label(peer->process);
	return late;
}

static const char *advice_for(const struct imbalance *found)
{
	const struct tc_row *const because = &found->because;
	const char *const stage = tc_text(because, "stage");
	const bool is_io = tc_is(tc_text(because, "state"), "io");

	if (!found->late.count)
		return "The load is imbalanced, and the imbalance varies from step to step. Split the work by its cost and not its count, hand it out as ranks become free, or synchronise less often so that it evens out.";
	if (found->is_slow_host)
		return "All the ranks of that host are late, so the node is slow: see whether it is throttled, oversubscribed or short of memory, or its link to the storage is poor, and run without it.";
	if (is_io && found->usual.time < ALONE * because->time)
		return "This I/O is serial. Let every rank read or write its own part in parallel, or do it in the background while the others compute.";
	if (found->late.count == 1 && because->name && found->usual.time < ALONE * because->time)
		return "This work is serial, and the load imbalanced. Share it out among the others, so that it runs in parallel, or overlap it with their work.";
	if (tc_is(stage, "fetch") || tc_is(stage, "load"))
		return "Its data loader is slower than its peers': see whether its shard of the data is larger or on slower storage, or its workers have fewer cores.";
	if (because->name && because->count > MORE_CALLS * found->usual.count)
		return "The load is imbalanced, as it makes more calls than its peers. Share that work out evenly, or overlap it with other work.";
	if (is_io)
		return "Its I/O is slower than its peers': even out the data if it has more, or else see whether its files lie on a slow or busy disk or server.";
	return because->name ?
		       "The load is imbalanced: share the work out evenly. If its part is no larger than its peers', see whether its cores are shared or throttled." :
		       "The load is imbalanced: share the work out evenly. To see what it computes, profile it with perf record -g, or annotate its functions.";
}

static const char *headline_for(struct diagnosis *d, struct finding *finding,
				const struct imbalance *found)
{
	const struct tc_row *const because = &found->because;
	const char *const op = tc_text(because, "op"), *const stage = tc_text(because, "stage");
	const char *const time = part_of_run(d, because->time);
	const char *const peers = tc_counted((double)found->peers.count, "peer");
	const char *const what = tc_phrase("%s%s", part_name(d, because),
					   tc_is(stage, "checkpoint") ? " for checkpoints" : "");

	if (!found->late.count)
		return tc_phrase(
			"The work is uneven, and a different rank is late in turn. The latest spends %s, in %s, against the usual %s among %s.",
			time, what, tc_as_time(found->usual.time), peers);
	const char *const who = name_late(finding, with_labels(found));
	const char *const spends = found->late.count > 1 ? "the slowest spends" : "it spends";

	if (found->late.count == 1 && found->usual.time < ALONE * because->time && because->name)
		return tc_phrase("Only %s %s, while its %s: it spends %s, in %s of %s.", who,
				 tc_is(op, "write") ? "writes" :
				 tc_is(op, "read")  ? "reads" :
						      "does this work",
				 found->peers.count > 2 ?
					 tc_phrase("%zu peers wait", found->peers.count - 1) :
					 "peer waits",
				 time, tc_counted(because->count, "call"), what);
	if (found->usual.time <= 0)
		return tc_phrase(
			"The others wait for %s: %s %s, in %s, and most of the others none.", who,
			spends, time, what);
	return tc_phrase("The others wait for %s: %s %s, in %s, against the usual %s among %s.",
			 who, spends, time, what, tc_as_time(found->usual.time), peers);
}

/* For untraced work it shows the traced time, the least first. */
static const char *command_for(const struct diagnosis *d, const struct imbalance *found)
{
	const struct tc_process *const p = found->peers.at[0]->process;
	const char *const cat = tc_text(&found->because, "cat");
	const char *const keys = tc_phrase("%s%s%s", p->rank ? "rank," : "",
					   p->host ? "host" : "source", p->pid ? ",pid" : "");
	const char *const command =
		found->because.name ?
			function_command(d, found->because.name,
					 found->are_threads ? tc_phrase("%s,tid", keys) : keys) :
			summary_command(d->job, "has self_time", keys, "self_time",
					"--sort self_time_sum --reverse --limit 20");

	return command ? command :
			 stored_command(d->shown_as, TC_PROCESSES,
					cat ? where_is("cat", cat) : "has count", keys);
}

static void check_threads(struct diagnosis *d)
{
	const struct tc_rows peers = find_peers(d->job);
	struct imbalance found;

	if (!peers.count && d->job->processes.count < 3)
		does_not_apply(d, "there are too few processes to compare");
	else if (!peers.count)
		not_checked(d, "no three processes do the same work side by side");
	if (!peers.count || !find_imbalance(d, peers, least_ratio, &found))
		return;
	struct finding *const finding =
		found.late.count ? add_finding(d, found.cost, clock_of(d, found.late), found.gain) :
				   add_run_finding(d, found.cost, found.gain);

	if (!finding)
		return;
	finding->headline = headline_for(d, finding, &found);
	finding->advice = advice_for(&found);
	finding->command = command_for(d, &found);
	finding->functions = found.excess;
	finding->because = found.because.name;
	add_text(finding, "cat", tc_text(&found.because, "cat"));
	if (!found.because.name)
		return;
	add_text(finding, "because", tc_longest(found.because.members)->name);
	if (found.late.count)
		add_detail(finding, tc_phrase("It makes %s, against the usual %s.",
					      tc_counted(found.because.count, "call"),
					      tc_as_count(found.usual.count)));
}

static void check_gpus(struct diagnosis *d)
{
	const struct waits waits = find_waits(d);
	const struct clock clock = gpu_clock(d->job);
	struct finding *const finding =
		add_finding(d, waits.cost, clock, even_gain(d, waits.cost, clock));

	if (time_in_collectives(d->job) <= 0)
		does_not_apply(d, "the GPUs do not communicate");
	else if (waits.why_unknown)
		not_checked(d, waits.why_unknown);
	else if (!finding && waits.time_in_first > waits.time &&
		 is_notable(d, d->job, waits.time_in_first))
		not_checked(
			d,
			"the ranks wait mostly in their first collective, which may only show whose profiler started last");
	if (!finding)
		return;
	const bool are_several = waits.stragglers.count > 1;
	const char *const lateness =
		waits.times_last > 0 ?
			tc_phrase("%s last to %s of", are_several ? "come" : "comes",
				  tc_as_count(waits.times_last)) :
			tc_phrase("%s the least time in", are_several ? "spend" : "spends");

	finding->headline = tc_phrase("The other GPUs wait %s in all for %s, which %s %s.",
				      tc_as_time(waits.cost), name_late(finding, waits.stragglers),
				      lateness, tc_counted(waits.collectives, "collective"));
	explain_late_gpu(d, finding, &waits);
}

/* Under strace the path says which job the end waits for, and a build's jobs are no peers. */
static void check(struct diagnosis *d)
{
	const struct tc_rows ranks = tc_first(d->job->processes, 1);
	const bool has_gpus =
		tc_is_gpu_job(d->job) || (ranks.count && ranks.at[0]->process->drives_gpu);

	if (has_gpus && can_judge_gpus(d))
		check_gpus(d);
	else if (tc_evidence(d->job, "path").count)
		does_not_apply(d, "the processes are no ranks of one job");
	else if (!has_gpus)
		check_threads(d);
}

const struct rule straggler_rule = {
	.name = "straggler",
	.check = check,
	.options = { { "straggler-ratio", 0, TC_FACTOR, &least_ratio, "N",
		       "to the median peer (1.2)" } },
	.does_without_evidence = true,
};
