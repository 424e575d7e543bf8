/* serial, among ranks: they work one after another, in a loop of barriers or by passing a token. */
#include "io.h"
#include "parts.h"
#include "peers.h"

#include <math.h>

#define ALONE 1.25	/* in a turn, all the ranks work no more than this times the latest one */
#define MOST_TURNS 0.6	/* of the turns' time; a rank that has more is a straggler */
#define LEAST_SHARE 0.1 /* of the run, for the last rank's wait for the token */
#define NEARLY 0.2 /* how far the waits may be from an even staircase, as a share of its height */

struct turns {
	double time;	      /* of all the turns, end to end */
	struct tc_rows parts; /* what is done in them */
	const char *how;
};

static void add_work(struct tc_rows *work, struct tc_rows parts)
{
	TC_FOR_EACH (part, parts)
		if (!tc_is_waiting(part))
			TC_APPEND(work, part);
}

/* Phases in which one rank works, and it is another each time. */
static struct turns between_barriers(const struct tc_phases *s)
{
	struct turns turns = { .how = "between barriers" };
	struct tc_rows alone = { 0 };

	TC_FOR_EACH (phase, s->phases) {
		if (tc_number(phase, "time") > ALONE * phase->time)
			continue;
		TC_APPEND(&alone, phase);
		add_work(&turns.parts, phase->members);
	}
	if (tc_longest(tc_group_processes(alone))->time <= MOST_TURNS * tc_sum(alone).time)
		turns.time = tc_sum(alone).time;
	return turns;
}

/*
 * Ranks with equal work wait for a token in a staircase, from the first, which does not wait, to
 * the last. If it goes round a ring, all wait alike, and together they work no longer than the run.
 */
static struct turns with_a_token(struct diagnosis *d, struct tc_rows peers)
{
	const double count = (double)peers.count, run = tc_run_length(d->job);
	struct turns turns = { .how = "as each waits for a message from the one before" };
	struct tc_rows waits = { 0 }, work = { 0 };

	if (!tc_having(tc_parts_of(peers.at[0]), "role", "receive").count &&
	    !tc_having(tc_parts_of(peers.at[peers.count - 1]), "role", "receive").count)
		return turns;
	TC_FOR_EACH (peer, peers)
		tc_add_copy(&waits, tc_sum(tc_having(tc_parts_of(peer), "role", "receive")));
	const double height = tc_longest(waits)->time, mean = tc_sum(peers).time / count;
	const bool is_ring = count > 2 && fabs(tc_sum(peers).time - run) <= NEARLY * run &&
			     tc_quantile(waits, 0.5) >= run / 2;
	bool is_staircase = true;
	double step = count;

	TC_FOR_EACH (wait, tc_ranked(waits))
		is_staircase &= fabs(wait->time - --step / (count - 1) * height) <= NEARLY * height;
	if (height < LEAST_SHARE * run || (!is_staircase && !is_ring) ||
	    tc_longest(peers)->time - mean > NEARLY * height)
		return turns;
	const double turn = fmin(height / (count - 1), mean);
	const struct tc_row *nearest = NULL;

	add_work(&work, tc_parts_of(peers.at[0]));
	TC_FOR_EACH (function, tc_group_names(work))
		if (!nearest || fabs(function->time - turn) < fabs(nearest->time - turn))
			nearest = function;
	turns.time = turn * count;
	turns.parts = nearest ? nearest->members : work;
	return turns;
}

static void check(struct diagnosis *d)
{
	if (!need_phases(d))
		return;
	const struct tc_phases *const s = tc_phases(d->job);
	const bool communicates = tc_pick(s->parts, tc_is_communication).count;
	const struct tc_rows peers = communicates ? find_peers(d->job) : (struct tc_rows){ 0 };
	const double count = (double)peers.count;

	if (!peers.count)
		return;
	const struct turns barriers = s->team.count > 1 ? between_barriers(s) : (struct turns){ 0 };
	const struct turns token = with_a_token(d, peers);
	const struct turns turns = barriers.time > token.time ? barriers : token;
	const struct tc_row *const most = tc_longest(tc_group_names(turns.parts));
	struct finding *const finding =
		add_run_finding(d, turns.time, turns.time * (count - 1) / count);

	if (!finding)
		return;
	finding->headline = tc_phrase("The %s take turns in %s, one at a time, %s. That takes %s.",
				      tc_counted(count, "rank"), part_name(d, most), turns.how,
				      part_of_run(d, turns.time));
	finding->advice =
		tc_is(tc_text(most, "state"), "io") ?
			"This I/O is serial. Let all ranks do theirs at once, in parallel: each at its own offset or in its own file, or in one collective call." :
			"This work is serial. Let the ranks do it at once, in parallel; if each needs the result of the one before, pass it on in smaller pieces, as a pipeline.";
	finding->command = function_command(d, most->name, "rank,pid");
	finding->covers = tc_group_families(turns.parts, "name");
	add_text(finding, "because", most->name);
}

const struct rule rank_turns_rule = { .name = "serial", .check = check };
