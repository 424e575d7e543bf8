/* Which of some peers work longer than the rest, in what, and what sharing it out would gain. */
#include "diagnose/lib/phases.h"
#include "straggler.h"

#include <math.h>

#define NEAR 1.5	  /* peers within this factor of each other keep the same pace */
#define ALWAYS_LAST 0.6	  /* a peer with this share of the phases' excess is the late one */
#define ENDS_APART 1.1	  /* ranks whose lives differ by this factor do not wait for each other */
#define MOST_COMPARED 255 /* peers, evenly spaced, that give a function's usual time */

/* Of two middle values it takes the lower. Peers that have no row count as 0. */
static struct tc_row median(struct tc_rows rows, size_t peers)
{
	return peers / 2 < rows.count ? *tc_ranked(rows).at[peers / 2] : (struct tc_row){ 0 };
}

static double median_of(struct tc_rows rows, const char *field)
{
	return median(tc_weighed_by(rows, field), rows.count).time;
}

/* Time in no call is work too where a rank starts late and then waits less, or ends much later. */
static struct tc_rows with_untraced_work(struct tc_rows peers)
{
	const double start = median_of(peers, "start"), wall = median_of(peers, "wall");
	const double work = median(peers, peers.count).time;
	struct tc_rows all = { 0 };

	TC_FOR_EACH (peer, peers) {
		const double longer = tc_number(peer, "wall") - wall, more = peer->time - work;
		const double late = fmin(tc_number(peer, "start") - start, -longer);
		const bool ends_apart = wall + longer > ENDS_APART * wall && 2 * more < longer;

		tc_add_copy(&all, *peer)->time += !peer->process->rank	     ? 0 :
						  ends_apart		     ? longer - more :
						  tc_json(peer, "team").size ? fmax(late, 0) :
									       0;
	}
	return all;
}

static const char *function_of(const struct tc_row *part)
{
	return tc_family_of(part->name);
}

/* Gaps are work only as far as the peer's work is more than its other parts. */
static struct tc_rows work_of(const struct tc_row *peer)
{
	struct tc_rows work = { 0 }, gaps = { 0 };

	TC_FOR_EACH (part, peer->members.count ? peer->members : tc_parts_of(peer))
		if (!tc_is_waiting(part))
			TC_APPEND(tc_json(part, "gap").size ? &gaps : &work, part);
	double rest = peer->time - tc_sum(work).time;

	TC_FOR_EACH (gap, tc_ranked(gaps)) {
		if (gap->name && rest > 0)
			rest -= tc_add_copy(&work, *gap)->time = fmin(gap->time, rest);
	}
	if (rest > 0)
		tc_add_copy(&work, (struct tc_row){ .time = rest, .process = peer->process });
	return tc_group_by(work, function_of);
}

/* `functions` are the late peer's, or else those of the latest in each phase. */
static void find_cause(struct imbalance *found, struct tc_rows functions)
{
	struct tc_rows others = { 0 };

	TC_FOR_EACH (peer, tc_ranked(found->peers))
		if (2 * found->late.count <= found->peers.count ||
		    peer->time < found->late.at[found->late.count - 1]->time)
			TC_APPEND(&others, peer);
	const size_t stride = others.count / MOST_COMPARED + 1;
	struct tc_index all = { 0 };
	size_t compared = 0;
	double most = 0;

	for (size_t i = 0; i < others.count; i += stride, compared++)
		TC_FOR_EACH (function, work_of(others.at[i]))
			tc_file(&all, function->name, NULL, function);
	TC_FOR_EACH (function, functions) {
		const struct tc_row usual =
			median(tc_find(&all, function->name, NULL)->members, compared);
		const double more = function->time - usual.time;

		if (more > 0 && function->name)
			tc_add_copy(&found->excess, *function)->time =
				more * (double)TC_MAX(found->late.count, 1);
		if (more > most) {
			most = more;
			found->because = *function;
			found->usual = usual;
		}
	}
}

/* Each process's excess over the mean, in the phases in which it is the latest. */
static struct tc_rows excess_by_phase(const struct tc_phases *s)
{
	struct tc_rows excess = { 0 };

	TC_FOR_EACH (phase, s->phases)
		tc_add_copy(&excess, *phase)->time = fmax(phase->time - tc_mean_work(phase), 0);
	return tc_group_processes(excess);
}

static struct tc_rows latest_work(const struct tc_phases *s)
{
	struct tc_row all = { .time = tc_sum(s->phases).time };

	TC_FOR_EACH (phase, s->phases)
		TC_FOR_EACH (part, phase->members)
			TC_APPEND(&all.members, part);
	return work_of(&all);
}

/* Where processes that need not meet are scattered, the median is no norm to fall behind. */
static bool have_a_pace(struct tc_rows peers, double usual)
{
	size_t at_pace = 0;

	TC_FOR_EACH (peer, peers)
		at_pace += peer->time <= NEAR * usual && peer->time * NEAR >= usual;
	return usual <= 0 || 2 * at_pace >= peers.count;
}

static bool does_the_same_slower(const struct imbalance *found)
{
	return found->late.count && found->usual.time > 0 &&
	       found->because.count <= MORE_CALLS * found->usual.count &&
	       tc_text(&found->because, "size") == tc_text(&found->usual, "size");
}

/* Whether the late peers are several, and are all those of one host. */
static bool fill_a_host(const struct imbalance *found)
{
	const char *const host = found->late.at[0]->process->host;
	size_t late = 0, all = 0;

	TC_FOR_EACH (peer, found->late)
		late += peer->process->host == host;
	TC_FOR_EACH (peer, found->peers)
		all += peer->process->host == host;
	return host && late > 1 && late == found->late.count && late == all;
}

bool find_imbalance(struct diagnosis *d, struct tc_rows peers, double least_ratio,
		    struct imbalance *found)
{
	const struct tc_phases *const s = tc_phases(d->job);
	const bool is_team = s->team.count > 1;

	*found = (struct imbalance){ with_untraced_work(peers),
				     .are_threads = tc_group_processes(peers).count < peers.count };
	const struct tc_rows ranked = tc_ranked(found->peers);
	const struct tc_rows phases = is_team ? excess_by_phase(s) : (struct tc_rows){ 0 };
	const double usual = median(ranked, peers.count).time, most = ranked.at[0]->time;
	const double mean = tc_sum(ranked).time / (double)peers.count;
	const bool is_steady = 2 * (most - mean) >= tc_sum(phases).time;

	found->gain = fmax(tc_sum(phases).time, most - mean);
	if (found->gain < d->min_share * tc_run_length(d->job) || found->gain <= 0 ||
	    (!is_team && !ranked.at[0]->process->rank && !have_a_pace(ranked, usual)))
		return false;
	/* If most peers are late, the norm is set by those that are not. */
	const double norm = fmin(usual, mean);

	TC_FOR_EACH (peer, ranked)
		if (is_steady ? 2 * (peer->time - norm) >= most - norm :
				peer->process == tc_longest(phases)->process &&
					tc_longest(phases)->time >= ALWAYS_LAST * found->gain)
			TC_APPEND(&found->late, peer);
	find_cause(found, found->late.count ? work_of(found->late.at[0]) : latest_work(s));
	found->cost = is_steady ? tc_sum(found->late).time - norm * (double)found->late.count :
				  found->gain;
	found->is_slow_host = does_the_same_slower(found) && fill_a_host(found);
	/* A slow node or disk is replaced, where more work is shared out. */
	if (found->is_slow_host ||
	    (does_the_same_slower(found) && tc_json(&found->because, "size").size))
		found->gain = most - norm;
	/* Who waits for a file's lock is not at fault. */
	return found->because.time >= least_ratio * found->usual.time && found->because.time > 0 &&
	       !tc_is(tc_text(&found->because, "op"), "lock");
}
